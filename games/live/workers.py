"""Threads for database work, each keeping its connection.

Channels' own helper shares one thread among all sockets and checks the connection at every call.
"""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from django.db import connection

from games.play.commit import OUTAGE

T = TypeVar("T")
Args = TypeVarTuple("Args")


class _ThreadMemory(threading.local):
    last_outage = 0.0  # the latest one that this thread's connection is newer than


_this_thread = _ThreadMemory()


class Workers:
    last_outage = 0.0  # when any of them last found the database away

    def __init__(self, name: str, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix=name)

    def run(self, work: Callable[[*Args], T], *args: *Args) -> "asyncio.Future[T]":
        def guarded() -> T:
            if _this_thread.last_outage != Workers.last_outage:
                # Otherwise each thread would fail somebody's move, however long ago the database came back.
                _this_thread.last_outage = Workers.last_outage
                connection.close()
            try:
                return work(*args)
            except OUTAGE:
                Workers.last_outage = time.monotonic()
                if pool := getattr(connection, "pool", None):
                    pool.drain()  # it would find its dead connections one by one, pausing longer after each
                connection.close()
                raise

        return asyncio.get_running_loop().run_in_executor(self._pool, guarded)


# SQLite takes one writer at a time, so a second thread would only wait for the first.
move_workers = Workers("moves", 1 if connection.vendor == "sqlite" else 4)
# Everything that may be slow, so that no move waits behind it.
query_workers = Workers("queries", 2)
