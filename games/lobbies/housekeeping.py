"""Looks after open lobbies that people have walked away from."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Notice
from accounts.presence import here_since
from games.models import Lobby, Member

from . import calls, membership, waiting
from .editing import editing


def lobbies_due() -> QuerySet[Lobby]:
    return Lobby.objects.filter(status=Lobby.Status.OPEN, due_at__lte=timezone.now())


def review(claimed: Lobby) -> None:
    """Show who is away, free seats, pass hosting on, let others start, or close it, as ``waiting`` says."""
    now, members = timezone.now(), list(claimed.members.all())
    if waiting.closes_at(claimed) <= now:
        with editing(claimed.pk) as lobby:
            membership.close(lobby)
    elif _needs_review(claimed, members, now):
        with editing(claimed.pk) as lobby:
            _review(lobby, now)
    else:  # as is usual, since those who were here still are
        Lobby.objects.filter(pk=claimed.pk).update(due_at=waiting.next_review(claimed, members, now))


def _needs_review(lobby: Lobby, members: list[Member], now: datetime) -> bool:
    return bool(
        any(m.user_id and not m.away and m.seen_at < here_since(now) for m in members)
        or waiting.overstayed(lobby, members, now)
        or waiting.next_host(lobby, members, now)
        or waiting.anyone_may_start(lobby, members, now) != lobby.anyone_may_start
    )


def _review(lobby: Lobby, now: datetime) -> None:
    unseen = lobby.members.exclude(user=None).filter(seen_at__lt=here_since(now), away=False)
    gone = list(unseen)
    unseen.update(away=True)
    calls.after_going_away(lobby, gone)
    for member in waiting.overstayed(lobby, list(lobby.members.all()), now):
        assert member.user_id
        membership.unseat(lobby, member.user_id, Notice.Kind.SEAT_FREED)
    if successor := waiting.next_host(lobby, list(lobby.members.all()), now):
        membership.make_host(lobby, successor)
