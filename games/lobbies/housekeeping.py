"""Looks after tables that people have walked away from."""

import time
from contextlib import suppress
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from accounts.models import Notice
from accounts.presence import awaited_since, here_since
from games.errors import Conflict, RequestError
from games.locking import update_unlocked
from games.models import Game, Lobby, Member
from games.play import clocks, commit

from . import membership, waiting
from .editing import editing

LOBBY_CLOSED_AFTER = {True: timedelta(hours=1), False: timedelta(days=7)}  # by whether it is public
GROUP_LOBBY_CLOSED_AFTER = timedelta(hours=6)  # or the next evening would find last week's people seated


def sweep() -> None:
    deserted = Game.objects.filter(status=Game.Status.PLAYING, lobby__seen_at__lt=here_since())
    commit.change_each(deserted.values_list("pk", flat=True), clocks.go_idle)
    _close_idle_lobbies()


def catch_up_with_clock(due_beyond: float) -> None:
    """If the machine's clock has been set back, bring back the waits that now lie in the future.

    It looks only at games with nothing due in the next ``due_beyond`` seconds.
    """
    not_due = Game.objects.filter(status=Game.Status.PLAYING, due_at__gt=time.time() + due_beyond)
    # Every change begins with clocks.forgive, so this one need do no more.
    commit.change_each(not_due.values_list("pk", flat=True), lambda table, _now: table)
    now = timezone.now()
    countdown_end = now + timedelta(seconds=settings.QUICK_GAME_COUNTDOWN)
    update_unlocked(
        Lobby.objects.filter(status=Lobby.Status.OPEN, starts_at__gt=countdown_end), starts_at=countdown_end
    )
    update_unlocked(Member.objects.filter(joined_at__gt=now), joined_at=now, seen_at=now)


def review_open_lobbies() -> None:
    """Show who is away, free seats, pass hosting on, and let others start, as ``waiting`` says."""
    now = timezone.now()
    # Twice the wait, so that a lobby is still looked at once its last visitor has been away too long.
    recent = Lobby.objects.filter(status=Lobby.Status.OPEN, seen_at__gt=awaited_since(awaited_since(now)))
    unmarked = Member.objects.filter(user__isnull=False, away=False).values("lobby")
    lobbies = recent | Lobby.objects.filter(Q(pk__in=unmarked) | Q(is_quick=True), status=Lobby.Status.OPEN)
    for seen in lobbies.prefetch_related("members"):
        if _needs_review(seen, list(seen.members.all()), now):
            with suppress(Conflict), editing(seen.pk) as lobby:  # unless it has just started
                _review(lobby, now)


def _needs_review(lobby: Lobby, members: list[Member], now: datetime) -> bool:
    return bool(
        any(m.user_id and not m.away and m.seen_at < here_since(now) for m in members)
        or waiting.overstayed(lobby, members, now)
        or waiting.next_host(lobby, members, now)
        or waiting.anyone_may_start(lobby, members, now) != lobby.anyone_may_start
    )


def _review(lobby: Lobby, now: datetime) -> None:
    lobby.members.exclude(user=None).filter(seen_at__lt=here_since(now)).update(away=True)
    for member in waiting.overstayed(lobby, list(lobby.members.all()), now):
        assert member.user_id
        membership.unseat(lobby, member.user_id, Notice.Kind.SEAT_FREED)
    if successor := waiting.next_host(lobby, list(lobby.members.all()), now):
        membership.make_host(lobby, successor)


def _close_idle_lobbies() -> None:
    now = timezone.now()
    idle = Q(group__isnull=False, seen_at__lt=now - GROUP_LOBBY_CLOSED_AFTER)
    for public, patience in LOBBY_CLOSED_AFTER.items():
        idle |= Q(public=public, seen_at__lt=now - patience)
    for lobby_id in Lobby.objects.filter(idle, status=Lobby.Status.OPEN).values_list("pk", flat=True):
        with suppress(RequestError), editing(lobby_id) as lobby:
            membership.close(lobby)
