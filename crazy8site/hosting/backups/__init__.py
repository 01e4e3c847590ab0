"""A backup is one file that holds the database and the secret key.

That of an SQLite site is an SQLite file, and that of a PostgreSQL site is a zip file around a dump.
"""
