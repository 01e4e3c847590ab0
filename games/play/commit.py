"""The one way to change a game. Clicks, bots, timeouts and moderators all come through ``change``."""

import logging
import time
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from django.db import InterfaceError, OperationalError, transaction
from django.utils.translation import gettext_lazy as _

from games import news
from games.errors import Conflict, RequestError
from games.results import finisher

from . import clocks, storage
from .table import Table

# Takes the table and the time, and returns the same object to say that there is nothing to do.
Transition: TypeAlias = Callable[[Table, float], Table]

ATTEMPTS = 8
OUTAGE = (OperationalError, InterfaceError)  # the database is away
logger = logging.getLogger(__name__)


def change(game_id: int, transition: Transition, savepoint: bool = True) -> Table | None:
    """Apply a transition, commit it and broadcast it. Returns None if it changed nothing.

    The transition is tried on the cached table, and again on a fresh one if that proves out of date.
    """
    table = storage.cached(game_id) or storage.load(game_id)
    for _attempt in range(ATTEMPTS):
        now = time.time()
        try:
            after = transition(table, now)
        except RequestError:
            if storage.is_current(table):
                raise
        else:
            if after is table:
                if storage.is_current(table):
                    return None
            elif saved := _commit(table, after._replace(revision=table.revision + 1), now, savepoint):
                return saved
        table = storage.load(game_id)
    raise Conflict("busy", _("The table is busy. Try again."))


def change_each(game_ids: Iterable[int], transition: Transition) -> None:
    """One game that raises does not stop the rest. Only an outage does."""
    for game_id in game_ids:
        try:
            change(game_id, transition)
        except OUTAGE:
            raise
        except Exception:
            logger.exception("Game %s could not be looked after", game_id)


def change_together(changes: Sequence[tuple[int, Transition]]) -> list[Table | Exception | None]:
    """Several changes with one commit, and so one wait for the disk. None is broadcast before it.

    Gives what ``change`` returned or raised for each. Raises only if the database is away.
    """
    try:
        with transaction.atomic():
            # A savepoint each would add a third to their cost.
            return [_outcome(RequestError, *one, savepoint=False) for one in changes]
    except OUTAGE:
        raise
    except Exception:  # one broken game must not cost the others their moves
        return [_outcome(Exception, *one, savepoint=True) for one in changes]


def _outcome(
    expected: type[Exception], game_id: int, transition: Transition, savepoint: bool
) -> Table | Exception | None:
    try:
        return change(game_id, transition, savepoint)
    except OUTAGE:
        raise
    except expected as error:
        return error


def _commit(before: Table, after: Table, now: float, savepoint: bool) -> Table | None:
    saved = after._replace(unsaved=())

    def publish() -> None:
        storage.remember(saved)
        news.deliver(saved)

    with transaction.atomic(savepoint=savepoint):
        if not storage.save(before, after, clocks.due_at(after), now):
            return None
        if after.is_over and not before.is_over:
            finisher.settle(after)
        transaction.on_commit(publish)
    return saved
