"""Takes changes from the event loop to ``play/commit.py``, on a worker thread.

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
LARGEST_BATCH = 64


class _Waiting(NamedTuple):
    change: commit.Change
    answer: asyncio.Future[commit.Outcome]


class CommitQueue:
    """Changes in order of arrival."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._waiting: list[_Waiting] = []
        self._committer: asyncio.Task[None] | None = None
        self._has_row_locks = connection.vendor != "sqlite"

    async def submit(self, change: commit.Change) -> Table | None:
        """Returns or raises what ``commit.change`` would."""
        answer: asyncio.Future[commit.Outcome] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(change, answer))
        if not self._committer or self._committer.done():
            self._committer = asyncio.create_task(self._commit_until_empty())
        with waits.for_game(change.game_id):
            outcome = await answer
            if outcome is None and self._has_row_locks:
                [outcome] = await self._workers.run(commit.change_all, [change])
            if isinstance(outcome, Exception):
                raise outcome
            return outcome

    async def _commit_until_empty(self) -> None:
        while batch := self._waiting[:LARGEST_BATCH]:
            del self._waiting[: len(batch)]
            await self._commit(batch)
            for _turn in range(LOOP_TURNS_TO_DELIVER):
                await asyncio.sleep(0)

    async def _commit(self, batch: list[_Waiting]) -> None:
        change = commit.change_without_waiting if self._has_row_locks else commit.change_all
        try:
            outcomes = await self._workers.run(change, [waiting.change for waiting in batch])
        except Exception as error:
            outcomes = [error] * len(batch)
        for waiting, outcome in zip(batch, outcomes, strict=True):
            if not waiting.answer.cancelled():  # its socket may have gone
                waiting.answer.set_result(outcome)


commit_queue = CommitQueue(move_workers)
