"""Takes changes from the event loop to ``commit.change_all``, on a worker thread.

The changes that arrive during one commit share the next, and a change on its own waits for nothing.
docs/performance.md gives what that saves.
"""

import asyncio
from typing import NamedTuple

from django.db import connection

from games.play import commit
from games.play.table import Table
from games.play.waits import waits

from .workers import Workers, move_workers

# After a commit, the event loop gets this many turns to send the new tables to their sockets before the next
# commit starts. Otherwise the loop and the worker thread would keep taking the interpreter from each other.
LOOP_TURNS_TO_DELIVER = 4


class _Waiting(NamedTuple):
    change: commit.Change
    answer: asyncio.Future[Table | None]


class CommitQueue:
    """Changes in order of arrival. It runs as many commits at a time as its workers have threads."""

    def __init__(self, workers: Workers, largest_batch: int) -> None:
        self._workers, self._largest_batch = workers, largest_batch
        self._waiting: list[_Waiting] = []
        self._committers: set[asyncio.Task[None] | None] = set()

    async def submit(self, change: commit.Change) -> Table | None:
        """Returns or raises what ``commit.change`` would."""
        answer: asyncio.Future[Table | None] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(change, answer))
        if len(self._committers) < self._workers.threads:
            self._committers.add(asyncio.create_task(self._commit_until_empty()))
        with waits.for_game(change.game_id):
            return await answer

    async def _commit_until_empty(self) -> None:
        try:
            while batch := self._waiting[: self._largest_batch]:
                del self._waiting[: len(batch)]
                await self._commit(batch)
                for _turn in range(LOOP_TURNS_TO_DELIVER):
                    await asyncio.sleep(0)
        finally:
            self._committers.discard(asyncio.current_task())

    async def _commit(self, batch: list[_Waiting]) -> None:
        try:
            outcomes = await self._workers.run(commit.change_all, [waiting.change for waiting in batch])
        except Exception as error:
            outcomes = [error] * len(batch)
        for waiting, outcome in zip(batch, outcomes, strict=True):
            if waiting.answer.cancelled():  # its socket has gone
                continue
            if isinstance(outcome, Exception):
                waiting.answer.set_exception(outcome)
            else:
                waiting.answer.set_result(outcome)


# PostgreSQL groups commits by itself, and there two batches could each lock a game that the other needs.
commit_queue = CommitQueue(move_workers, largest_batch=64 if connection.vendor == "sqlite" else 1)
