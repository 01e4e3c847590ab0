"""Locks between processes. The system or PostgreSQL frees them however their holder ends."""

import fcntl
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from zlib import crc32

import psycopg
from django.conf import settings
from django.db import connection


class LockTaken(Exception):
    pass


def database_lock(name: str, *, shared: bool = False, wait: bool = True) -> AbstractContextManager[None]:
    """Held against every process that uses this database, on whatever machine."""
    lock = folder_lock if connection.vendor == "sqlite" else _postgresql_lock
    return lock(name, shared=shared, wait=wait)


@contextmanager
def folder_lock(name: str, *, shared: bool = False, wait: bool = True) -> Iterator[None]:
    """Held against every process that uses this data folder."""
    with (settings.DATA_DIR / f"{name}.lock").open("a+") as file:
        try:
            fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            raise LockTaken from None
        yield


@contextmanager
def _postgresql_lock(name: str, *, shared: bool, wait: bool) -> Iterator[None]:
    # Not from the pool, which would keep the lock for its next user and report any failure as a timeout.
    with connection.wrap_database_errors:
        session = psycopg.connect(**connection.get_connection_params(), autocommit=True)
    with closing(session):
        # PostgreSQL needs a moment to notice a killed holder, and keepalives to notice a vanished machine.
        session.execute("SET lock_timeout = 0" if wait else "SET lock_timeout = '1s'")
        session.execute("SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 2")
        take = "SELECT pg_advisory_lock_shared(%s)" if shared else "SELECT pg_advisory_lock(%s)"
        try:
            session.execute(take, [crc32(f"crazy8 {name}".encode())])
        except psycopg.errors.LockNotAvailable:
            raise LockTaken from None
        yield
