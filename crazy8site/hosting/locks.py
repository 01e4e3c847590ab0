"""Locks between processes. The system or PostgreSQL frees them however their holder ends."""

import fcntl
import logging
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import partial
from typing import Any
from zlib import crc32

from django.conf import settings
from django.db import connection

CHECK_EVERY = 0.5  # seconds
# After a break in the network, PostgreSQL may still be keeping the lock for the connection that we lost.
_END_OUR_EARLIER_SESSION = (
    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
    " WHERE application_name = %s AND pid != pg_backend_pid()"
)

logger = logging.getLogger(__name__)


class LockTaken(Exception):
    pass


def database_lock(name: str) -> AbstractContextManager[object]:
    """Waits for it. Held against every process that uses this database, on whatever machine."""
    if connection.vendor == "sqlite":
        return folder_lock(name)
    with connection.wrap_database_errors:
        return closing(_locking_session(connection.get_connection_params(), name, shared=False, wait=True))


def lasting_lock(name: str, *, shared: bool, on_lost: Callable[[], None]) -> AbstractContextManager[None]:
    """A ``database_lock`` that does not wait, and that is taken again after PostgreSQL has restarted.

    If another process gets it first, ``on_lost`` is called, on another thread.
    """
    if connection.vendor == "sqlite":
        return folder_lock(name, shared=shared, wait=False)
    return _lasting_postgresql_lock(name, shared, on_lost)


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
def _lasting_postgresql_lock(name: str, shared: bool, on_lost: Callable[[], None]) -> Iterator[None]:
    import psycopg  # only a site that uses it pays its 8 MB

    parameters = connection.get_connection_params() | {"application_name": f"crazy8 {secrets.token_hex(8)}"}
    take = partial(_locking_session, parameters, name, shared=shared, wait=False)
    with connection.wrap_database_errors:
        session = take()
    released = threading.Event()

    def keep(session: Any) -> None:
        while not released.wait(CHECK_EVERY):
            try:
                with suppress(psycopg.Error):  # PostgreSQL is away, and the next round tries again
                    if session.closed:
                        session = take()
                        logger.info("This process holds its lock on the database again")
                    session.execute("SELECT 1")
            except LockTaken:
                on_lost()
                break
        session.close()

    keeper = threading.Thread(target=keep, args=[session], name="lock", daemon=True)
    keeper.start()
    try:
        yield
    finally:
        released.set()
        keeper.join(CHECK_EVERY)  # no longer, since a frozen database would hold it up


def _locking_session(parameters: dict[str, Any], name: str, *, shared: bool, wait: bool) -> Any:
    """A connection that holds the lock until it is closed."""
    import psycopg

    # Not from the pool, which would keep the lock for its next user and report any failure as a timeout.
    session = psycopg.connect(**parameters, autocommit=True)
    try:
        # PostgreSQL needs a moment to notice a killed holder, and keepalives to notice a vanished machine.
        session.execute("SET lock_timeout = 0" if wait else "SET lock_timeout = '1s'")
        session.execute("SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 2")
        if not wait:
            session.execute(_END_OUR_EARLIER_SESSION, [parameters["application_name"]])
        take = "SELECT pg_advisory_lock_shared(%s)" if shared else "SELECT pg_advisory_lock(%s)"
        session.execute(take, [crc32(f"crazy8 {name}".encode())])
    except psycopg.Error as error:
        session.close()
        if isinstance(error, psycopg.errors.LockNotAvailable):
            raise LockTaken from None
        raise
    return session
