"""Moves an event on by its stored deadlines. The ticker claims each one that is due, and calls these.

A whole step, such as dealing a heat, is one transaction. So whichever process dies, nobody is seated twice.
"""

import time
from collections.abc import Callable

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.lobbies.editing import editing
from games.models import Game, Tournament

from . import heats
from .added_time import time_to_add
from .editing import editing_tournament, running_games

# All in seconds.
LEAST_TIME_ADDED = 5
LONGEST_PAUSE = 30 * 60  # so that an event still finishes if its organiser has gone
WAIT_FOR_PLAYERS = 15 * 60
ON_TIME = 3


def events_due_to_start() -> QuerySet[Tournament]:
    return Tournament.objects.filter(status=Tournament.Status.WAITING, starts_at__lte=timezone.now())


def start(seen: Tournament) -> None:
    """If it had to wait for players, a countdown lets in those who are arriving with them."""
    assert seen.starts_at
    now = time.time()
    late_by = now - seen.starts_at.timestamp()
    _once_players_are_here(seen, late_by, heats.count_down if late_by > ON_TIME else heats.deal_next, now)


def events_due() -> QuerySet[Tournament]:
    """Those whose heat, break or pause has run out, and those whose heat has no game being played."""
    now = time.time()
    playing = Game.objects.filter(
        lobby__tournament=OuterRef("pk"), lobby__heat=OuterRef("heat"), status=Game.Status.PLAYING
    )
    has_ended = Q(deadline__lte=now) | (Q(status=Tournament.Status.PLAYING) & ~Exists(playing))
    return Tournament.objects.filter(
        Q(paused_at__lt=now - LONGEST_PAUSE) | (Q(paused_at=None) & has_ended),
        status__in=Tournament.UNDER_WAY,
    )


def do_what_is_due(seen: Tournament) -> None:
    now = time.time()
    if seen.has_missed_time(now):
        return  # until that time has been given back
    if seen.paused_at:
        if now - seen.paused_at > LONGEST_PAUSE:
            with editing_tournament(seen.pk) as tournament:
                heats.set_paused(tournament, False, now)
    elif seen.status == Tournament.Status.BREAK:
        if now >= seen.deadline:
            _once_players_are_here(seen, now - seen.deadline, heats.deal_next, now)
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


def _once_players_are_here(
    seen: Tournament, late_by: float, step: Callable[[Tournament, float], None], now: float
) -> None:
    """It waits for two, unless only one is left in an event under way. If they do not come, it ends."""
    playing = [entry for entry in seen.entries.select_related("user") if entry.is_playing]
    has_players = sum(entry.is_present for entry in playing) >= (1 if seen.heat and len(playing) == 1 else 2)
    if has_players or late_by > WAIT_FOR_PLAYERS:
        with editing_tournament(seen.pk) as tournament:
            if has_players:
                step(tournament, now)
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
