"""Moves every event on by its stored deadlines. Each process calls ``advance_all`` twice a second.

An event is claimed by locking its row, and one that is locked already is skipped. A whole step, such as
dealing a heat, is one transaction. So whichever process dies, and whenever, nobody is seated twice.

While an event is under way, each look stores its time. A long gap between two looks means that no process
was running, that the database was away, or that the machine's clock was set. The deadline then moves by that
gap, so an outage takes no time.
"""

import logging
import time

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from games.errors import OUTAGE
from games.lobbies.editing import editing
from games.models import Game, Tournament

from . import heats
from .added_time import time_to_add
from .editing import editing_tournament, running_games

# All in seconds.
CHECK_STORED_EVERY, LONGEST_GAP = 1, 4
LEAST_TIME_ADDED = 5
LONGEST_PAUSE = 30 * 60  # so that an event still finishes if its organiser has gone
WAIT_FOR_ANYONE = 15 * 60

logger = logging.getLogger(__name__)


def advance_all(may_start: bool = True) -> None:
    """``may_start`` is False just after a restart, when those waiting have yet to reconnect."""
    due = Q(status__in=Tournament.UNDER_WAY)
    if may_start:
        due |= Q(status=Tournament.Status.WAITING, starts_at__lte=timezone.now())
    for tournament_id in Tournament.objects.filter(due).values_list("pk", flat=True):
        try:
            _advance(tournament_id)
        except OUTAGE:
            raise
        except Exception:
            logger.exception("Event %s could not move on, and will be tried again", tournament_id)


@transaction.atomic
def _advance(tournament_id: int) -> None:
    claimed = Tournament.objects.select_for_update(no_key=True, skip_locked=True).filter(pk=tournament_id)
    if not (seen := claimed.first()) or seen.is_over:
        return
    now = time.time()
    if seen.status == Tournament.Status.WAITING:
        if seen.starts_at and seen.starts_at <= timezone.now():
            _deal_or_give_up(seen, now - seen.starts_at.timestamp(), now)
    elif abs(now - seen.checked_at) > LONGEST_GAP:
        with editing_tournament(seen.pk) as tournament:
            make_up_for_any_gap(tournament, now)
    else:
        if now - seen.checked_at >= CHECK_STORED_EVERY:
            Tournament.objects.filter(pk=seen.pk).update(checked_at=now)
        _do_what_is_due(seen, now)


def make_up_for_any_gap(tournament: Tournament, now: float) -> None:
    if abs(gap := now - tournament.checked_at) > LONGEST_GAP:
        tournament.deadline += gap
        tournament.paused_at = tournament.paused_at and tournament.paused_at + gap
    tournament.checked_at = now


def _do_what_is_due(seen: Tournament, now: float) -> None:
    if seen.paused_at:
        if now - seen.paused_at > LONGEST_PAUSE:
            with editing_tournament(seen.pk) as tournament:
                heats.set_paused(tournament, False, now)
    elif seen.status == Tournament.Status.BREAK:
        if now >= seen.deadline:
            _deal_or_give_up(seen, now - seen.deadline, now)
    else:
        running = list(running_games(seen).select_related("lobby").defer("snapshot").order_by("pk"))
        out_of_time = [game for game in running if now >= seen.deadline + game.lobby.added_seconds]
        if _has_nobody_playing(seen, running):
            with editing_tournament(seen.pk) as tournament:
                heats.end_heat(tournament, now)
        elif out_of_time:
            with editing_tournament(seen.pk) as tournament:
                for game in out_of_time:
                    _add_time_or_end(tournament, game, now)


def _deal_or_give_up(seen: Tournament, late_by: float, now: float) -> None:
    is_anyone_here = any(entry.is_present for entry in seen.entries.select_related("user"))
    if is_anyone_here or late_by > WAIT_FOR_ANYONE:
        with editing_tournament(seen.pk) as tournament:
            if is_anyone_here:
                heats.deal_next(tournament, now)
            else:
                heats.finish(tournament)


def _has_nobody_playing(tournament: Tournament, running: list[Game]) -> bool:
    """A deserted table holds up nobody. If all are deserted, the room may only have lost its Wi-Fi."""
    if any(game.status != Game.Status.IDLE for game in running):
        return False
    return not running or len(running) < tournament.lobbies.filter(heat=tournament.heat).count()


def _add_time_or_end(tournament: Tournament, game: Game, now: float) -> None:
    """A game lasts at most twice its time. Whoever does most to make it that long places last."""
    taken = time_to_add(game, tournament.turn_seconds, now)
    owed, added = sum(taken.values()), game.lobby.added_seconds
    if game.status != Game.Status.PLAYING or owed <= added + 1:
        heats.end_game(game.pk)
    elif added >= tournament.game_seconds:
        heats.end_game(game.pk, staller=max(taken, key=taken.__getitem__))
    else:
        with editing(game.pk, must_be_open=False) as lobby:
            lobby.added_seconds = min(max(round(owed), added + LEAST_TIME_ADDED), tournament.game_seconds)
