"""The database of the tests that run inside pytest's own process, and a way to race on it.

It is a SQLite file. With TEST_DATABASE=postgresql it is a PostgreSQL server that the run starts and stops.
"""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, connections

from tests.conftest import require
from tests.support.servers import PATIENCE, PostgreSQL, give_tables_to, migrated_sqlite


@pytest.fixture(scope="session")
def django_db_keepdb():
    """Makes Django take the database that the next fixture has prepared."""
    return True


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django calls this just before it opens the test database. Each xdist worker has its own."""
    if connection.vendor == "postgresql":
        require("postgres")
        with PostgreSQL() as server:
            give_tables_to(server.url)
            connection.settings_dict.update(HOST="127.0.0.1", PORT=server.port)
            connection.settings_dict["TEST"]["NAME"] = "postgres"
            yield
    else:
        shutil.copy(migrated_sqlite(), connection.settings_dict["TEST"]["NAME"])
        yield


def at_once(*calls):
    """Start every call at the same moment, each with its own thread and database connection.

    Returns what each one returned or raised, in the order given. The threads see only committed rows,
    so the test needs ``django_db(transaction=True)``.
    """
    barrier = threading.Barrier(len(calls), timeout=PATIENCE)

    def run(call):
        try:
            connection.ensure_connection()  # or the first to connect would have a head start
            barrier.wait()
            return call()
        except Exception as error:
            return error
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))
