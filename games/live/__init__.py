"""What runs on a server's event loop: sockets, the news that feeds them, and the ticker.

Nothing here queries the database on the loop: that is done on the threads of ``workers``.
docs/architecture.md follows a move through these modules, and says where they depart from stock Channels.
"""
