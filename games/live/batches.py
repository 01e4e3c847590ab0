"""Lets the commands that arrive during one commit share the next. A command on its own waits for nothing."""

import asyncio

from django.db import connection

from games.play import handlers
from games.play.commands import Command
from games.play.table import Table

from .workers import move_workers

LARGEST_BATCH = 64
# The loop sends out one batch before the next begins, or the two threads would fight over the interpreter.
LOOP_TURNS_TO_DELIVER = 4
# PostgreSQL groups commits by itself, and there two batches could each lock a game that the other needs.
_BATCHED = connection.vendor == "sqlite"

_waiting: list[tuple[tuple[int, int | None, Command], asyncio.Future[Table | None]]] = []
_committing: asyncio.Task[None] | None = None


def submit(game_id: int, user_id: int | None, command: Command) -> asyncio.Future[Table | None]:
    """``handlers.submit``, off the event loop."""
    global _committing
    if not _BATCHED:
        return move_workers.run(handlers.submit, game_id, user_id, command)
    answer = asyncio.get_running_loop().create_future()
    _waiting.append(((game_id, user_id, command), answer))
    if not _committing or _committing.done():
        _committing = asyncio.create_task(_commit_all_waiting())
    return answer


async def _commit_all_waiting() -> None:
    while _waiting:
        commands, answers = zip(*_waiting[:LARGEST_BATCH], strict=True)
        del _waiting[:LARGEST_BATCH]
        try:
            outcomes = await move_workers.run(handlers.submit_together, commands)
        except Exception as error:
            outcomes = [error] * len(commands)
        for answer, outcome in zip(answers, outcomes, strict=True):
            if answer.cancelled():  # its socket has gone
                continue
            if isinstance(outcome, Exception):
                answer.set_exception(outcome)
            else:
                answer.set_result(outcome)
        for _turn in range(LOOP_TURNS_TO_DELIVER):
            await asyncio.sleep(0)
