"""Ways to make a rig's own database refuse writes for a while."""

import resource
import sqlite3
from contextlib import closing, contextmanager, suppress

import psycopg

from tests.support.servers import PATIENCE, wait_until

CAN_LIMIT_FILES = hasattr(resource, "prlimit")  # only on Linux

# As on a real full disk, the log cannot grow, while a row can still be changed where it lies.
_REFUSE_NEW_MOVES = """
    CREATE SEQUENCE IF NOT EXISTS last_refusal;  -- in milliseconds; a rollback leaves a sequence as it is
    CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        PERFORM setval('last_refusal', (1000 * extract(epoch FROM clock_timestamp()))::bigint);
        RAISE disk_full USING MESSAGE = 'could not extend file: No space left on device';
    END $$;
    CREATE TRIGGER no_room BEFORE INSERT ON games_move FOR EACH ROW EXECUTE FUNCTION no_room()
"""


@contextmanager
def sqlite_locked(site):
    path = site.folder / "crazy8.sqlite3"
    with closing(sqlite3.connect(path, PATIENCE, isolation_level=None, check_same_thread=False)) as database:
        database.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def sqlite_full(site):
    """The server can write to no file, its log included."""
    limits = resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, limits)


@contextmanager
def tables_locked(postgresql, mode):
    with psycopg.connect(postgresql.url) as database:
        tables = database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        _lock(database, f"LOCK {', '.join(name for (name,) in tables)} IN {mode} MODE")
        yield


@contextmanager
def games_locked(postgresql):
    with psycopg.connect(postgresql.url) as database:
        _lock(database, "SELECT FROM games_game WHERE status = 'playing' ORDER BY lobby_id FOR UPDATE")
        yield


@contextmanager
def postgresql_full(postgresql):
    with psycopg.connect(postgresql.url, autocommit=True) as database:
        database.execute(_REFUSE_NEW_MOVES)
        try:
            yield
        finally:
            database.execute("DROP FUNCTION no_room CASCADE")


def last_refusal(postgresql):
    """When ``postgresql_full`` last refused a move."""
    with psycopg.connect(postgresql.url) as database:
        return database.execute("SELECT last_value FROM last_refusal").fetchone()[0] / 1000


def _lock(database, statement):
    """It gives way and tries again, rather than deadlock with the site."""

    def is_locked():
        with suppress(psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected):
            database.execute("SET LOCAL lock_timeout = '300ms'")
            return database.execute(statement)
        database.rollback()
        return None

    wait_until(is_locked, "the locks")
