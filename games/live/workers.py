"""Threads for database work, each keeping its connection open.

Channels' ``database_sync_to_async`` runs on one thread for the whole process, so one slow query would delay
every move. It also closes or checks the connection around every call.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from django.db import connection

from games.errors import OUTAGE
from games.locking import retrying

T = TypeVar("T")
Args = TypeVarTuple("Args")


class DatabaseOutages:
    """Remembers when a worker last found the database away, so that every worker reconnects afterwards."""

    def __init__(self) -> None:
        self.latest = 0.0  # by the monotonic clock
        self._this_thread = threading.local()

    def run(self, work: Callable[[*Args], T], *args: *Args) -> T:
        if getattr(self._this_thread, "connected_after", 0.0) != self.latest:
            # This thread's connection is older than the outage. Left open, it would fail somebody's move,
            # however long ago the database came back.
            self._this_thread.connected_after = self.latest
            connection.close()
        try:
            return retrying(lambda: work(*args))
        except OUTAGE:
            self.latest = time.monotonic()
            if pool := getattr(connection, "pool", None):
                pool.drain()  # it would find its dead connections one by one, pausing longer after each
            connection.close()
            raise


database_outages = DatabaseOutages()


class Workers:
    """A pool of threads on which the event loop can await code that uses the database."""

    def __init__(self, name: str, threads: int) -> None:
        self.threads = threads
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix=name)

    def run(self, work: Callable[[*Args], T], *args: *Args) -> "asyncio.Future[T]":
        return asyncio.get_running_loop().run_in_executor(
            self._pool, lambda: database_outages.run(work, *args)
        )


# For moves. SQLite takes one writer at a time, so a second thread would only wait for the first.
move_workers = Workers("moves", 1 if connection.vendor == "sqlite" else 4)
# For bots and timeouts, which on PostgreSQL must not wait behind moves that wait for a lock.
ticker_workers = move_workers if connection.vendor == "sqlite" else Workers("ticker", 1)
# For everything else, which may be slow, so that no move waits behind it.
query_workers = Workers("queries", 2)
# For other frequent writes. A move that met SQLite's lock would sleep and try again, perhaps many times.
writing_workers = move_workers if connection.vendor == "sqlite" else query_workers
# For pushes, which wait on other people's servers.
push_workers = Workers("pushes", 1)
