"""The one way to change a game. Clicks, bots, timeouts and moderators all come through here."""

import logging
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from typing import NamedTuple, TypeAlias

from django.db import connection, transaction

from games import news
from games.errors import OUTAGE, RequestError
from games.locking import lock
from games.models import Game, Seat
from games.results import finisher

from . import calls, clocks, storage
from .table import Table
from .uptime import uptime
from .waits import waits

# Takes the table and the time, and returns the changed table, or the same object if there is nothing to do.
# It may raise a RequestError. It must write nothing, since it may be run more than once.
Transition: TypeAlias = Callable[[Table, float], Table]
# The table as committed, or None if nothing changed, or what was raised.
Outcome: TypeAlias = Table | Exception | None

logger = logging.getLogger(__name__)


class Change(NamedTuple):
    game_id: int
    transition: Transition


class _OutOfDate(Exception):
    """Another thread or process has changed the game since this table was read, or has locked it."""


def change_all(changes: Sequence[Change]) -> list[Outcome]:
    """Apply changes in order, commit them in one transaction, and only then publish the new tables.

    Sharing a transaction means one wait for the disk. A change that is refused does not affect the others.
    If one fails in any other way, all are rolled back and made again one by one. Raises only in an outage.
    """
    # SQLite waits for its write lock as a transaction begins, which must be before a change reads the clock.
    alone = len(changes) == 1 and connection.vendor != "sqlite"
    try:
        with nullcontext() if alone else transaction.atomic():
            return [_apply(one, alone) for one in changes]
    except OUTAGE:
        raise
    except Exception as error:
        if len(changes) == 1:
            return [error]
    return [outcome for one in changes for outcome in change_all([one])]


def change_without_waiting(changes: Sequence[Change]) -> list[Outcome]:
    """For PostgreSQL: commit the ordinary moves among these in one transaction, and leave the rest as None.

    The rest must go through ``change_all`` one at a time. They may have to wait for a lock, which would hold
    up every game in the transaction, and could deadlock with another.
    """
    try:
        with transaction.atomic() if len(changes) > 1 else nullcontext():
            return [_save_if_ordinary(one) for one in changes]
    except OUTAGE:
        raise
    except Exception:  # it will come again, for the one change that caused it
        return [None] * len(changes)


def _save_if_ordinary(one: Change) -> Table | None:
    if table := storage.cached(one.game_id):
        now = time.time()
        with suppress(RequestError):
            after = one.transition(clocks.restart_interrupted(table, uptime.back_at, now), now)
            if storage.saves_in_one_statement(table, after) and not calls.may_call(table, after):
                return _save(table, after._replace(revision=table.revision + 1), now, alone=False)
    return None


def change(game_id: int, transition: Transition) -> Table | None:
    """``change_all`` for a single change. Returns None if it changed nothing, and raises what it raised."""
    with waits.for_game(game_id):
        [outcome] = change_all([Change(game_id, transition)])
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def change_each(game_ids: Iterable[int], transition: Transition) -> None:
    """Change many games, each in its own transaction. One that fails is logged, and stops no other."""
    for game_id in game_ids:
        [outcome] = change_all([Change(game_id, transition)])
        if isinstance(outcome, Exception):
            logger.error("Game %s could not be looked after", game_id, exc_info=outcome)


def change_games_of(user_id: int, transition: Transition) -> None:
    """Change each running game in which this user has a seat."""
    running = Seat.objects.filter(user=user_id, place=None).order_by("game")
    for game_id in running.values_list("game", flat=True):
        change(game_id, transition)


def _apply(one: Change, alone: bool) -> Table | RequestError | None:
    """Run a transition on this process's cached table, and save the result.

    If the cached table is out of date, a second attempt reads the stored one. Quick bots can change the game
    during that attempt too, so the third locks the game first. The first two take no lock, which is cheaper.
    Only the third waits for one, and reads the clock afterwards, so the wait comes out of nobody's turn.
    """
    with suppress(_OutOfDate):
        return _attempt(one.transition, storage.cached(one.game_id) or storage.load(one.game_id), alone)
    with suppress(_OutOfDate):
        return _attempt(one.transition, storage.load(one.game_id), alone)
    with transaction.atomic():
        lock(Game.objects.filter(pk=one.game_id))
        return _attempt(one.transition, storage.load(one.game_id), alone)


def _attempt(transition: Transition, table: Table, alone: bool) -> Table | RequestError | None:
    """Raises ``_OutOfDate`` if the stored game has changed, even after a refusal or "nothing to do"."""
    now = time.time()
    try:
        after = transition(clocks.restart_interrupted(table, uptime.back_at, now), now)
    except RequestError as error:
        if storage.is_current(table):
            return error
    else:
        if after is table:
            if storage.is_current(table):
                return None
        elif saved := _save(table, after._replace(revision=table.revision + 1), now, alone):
            return saved
    raise _OutOfDate


def _save(before: Table, after: Table, now: float, alone: bool) -> Table | None:
    """Returns None, having written nothing, if the stored game is no longer ``before``."""
    has_ended = after.is_over and not before.is_over
    # Unless it is alone, the change is in a transaction already. A single statement is its own.
    needs_transaction = alone and (has_ended or not storage.saves_in_one_statement(before, after))
    with transaction.atomic() if needs_transaction else nullcontext():
        if not storage.save(before, after, clocks.due_at(after), now):
            return None
        if has_ended:
            after = after._replace(worths=finisher.finish(after))
    calls.call_the_absent(before, after)
    saved = after._replace(unsaved=())
    transaction.on_commit(partial(storage.remember, saved))
    news.publish(news.TableChanged(saved.id, saved))
    return saved
