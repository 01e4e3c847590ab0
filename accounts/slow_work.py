from django.db import connection


def release_connection() -> None:
    """Give the database connection back before slow work, such as sending mail. A later query takes one."""
    if not connection.in_atomic_block:
        connection.close()
