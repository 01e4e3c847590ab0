"""What each viewer's page shows, as small regions that can be compared, cached and sent one by one.

Nothing here reads the database, and nothing that holds a game's secrets is passed on to a template.
"""
