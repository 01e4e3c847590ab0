"""The one way to change a game. Clicks, bots, timeouts and moderators all come through ``change``."""

import logging
import time
from collections.abc import Callable, Iterable
from typing import TypeAlias

from django.db import InterfaceError, OperationalError, transaction
from django.utils.translation import gettext_lazy as _

from games.refused import Refused
from games.table import Table

from . import broadcast, finish, schedule, store

# Takes the table and the time, and returns the same object to say that there is nothing to do.
Transition: TypeAlias = Callable[[Table, float], Table]

ATTEMPTS = 8
logger = logging.getLogger(__name__)


def change(game_id: int, transition: Transition) -> Table | None:
    """Apply a transition, commit it and broadcast it. Returns None if it changed nothing.

    The transition is tried on the cached table, and again on a fresh one if that proves out of date.
    """
    table = store.cached(game_id) or store.load(game_id)
    for _attempt in range(ATTEMPTS):
        now = time.time()
        try:
            after = transition(table, now)
        except Refused:
            if store.is_current(table):
                raise
        else:
            if after is table:
                if store.is_current(table):
                    return None
            elif saved := _commit(table, after._replace(revision=table.revision + 1), now):
                return saved
        table = store.load(game_id)
    raise Refused("busy", _("The table is busy. Try again."))


def change_each(game_ids: Iterable[int], transition: Transition) -> None:
    """One game that raises does not stop the rest. Only an outage does."""
    for game_id in game_ids:
        try:
            change(game_id, transition)
        except (OperationalError, InterfaceError):
            raise
        except Exception:
            logger.exception("Game %s could not be looked after", game_id)


def _commit(before: Table, after: Table, now: float) -> Table | None:
    saved = after._replace(unsaved=())

    def publish() -> None:
        store.remember(saved)
        broadcast.deliver(saved)

    with transaction.atomic():
        if not store.save(before, after, schedule.due_at(after), now):
            return None
        if after.is_over and not before.is_over:
            finish.settle(after)
        transaction.on_commit(publish)
    return saved
