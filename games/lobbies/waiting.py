"""How long an open lobby waits for anyone. Pure: ``editing`` and ``hosting`` store the answers."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.conf import settings

from games.models import Lobby, Member

# By whether the lobby is public. Friends wait longer, since a host often leaves the page to send the link.
HOST_MUST_START_WITHIN = {True: timedelta(seconds=45), False: timedelta(minutes=5)}
HOSTING_PASSES_AFTER = {True: timedelta(minutes=2), False: timedelta(minutes=5)}
SEAT_KEPT_FOR = timedelta(minutes=5)  # in a public lobby; a private one keeps it for good


def away_cutoff(now: datetime) -> datetime:
    """Someone last seen before this moment is away."""
    return now - timedelta(seconds=settings.AWAY_AFTER)


def anyone_may_start(lobby: Lobby, members: Sequence[Member], now: datetime) -> bool:
    """Once the host is away, or has kept someone waiting too long."""
    if not (first := _first_waiting(lobby, members)):
        return False
    host_seen_at = _host_seen_at(lobby, members)
    # The first friend to follow a private link gives its sender a moment to come back.
    host_missed_since = host_seen_at if lobby.public else max(host_seen_at, first.joined_at)
    return (
        host_missed_since < away_cutoff(now) or now - first.joined_at >= HOST_MUST_START_WITHIN[lobby.public]
    )


def next_host(lobby: Lobby, members: Sequence[Member], now: datetime) -> Member | None:
    """Who takes over from a host who has been away for a long part of their wait, if anyone does."""
    if not (first := _first_waiting(lobby, members)):
        return None
    waiting_since = max(first.joined_at, _host_seen_at(lobby, members))
    return first if now - waiting_since >= HOSTING_PASSES_AFTER[lobby.public] else None


def overstayed(lobby: Lobby, members: Sequence[Member], now: datetime) -> list[Member]:
    """Those who have been away so long that their seats go to others.

    A lobby that someone made by hand waits for them as long as nobody else needs it. An empty Quick game does
    not, or its player would come back to wait apart from those who came since.
    """
    people = [member for member in members if member.user_id]
    is_needed = lobby.is_quick or any(not member.away for member in people)
    return [m for m in people if now - m.seen_at >= SEAT_KEPT_FOR] if lobby.public and is_needed else []


def countdown_end(lobby: Lobby, members: Sequence[Member], now: datetime) -> datetime | None:
    """When a Quick game starts by itself: shortly after it fills, if anyone is there to play it."""
    is_ready = len(members) >= lobby.size and any(member.user_id and not member.away for member in members)
    if not (lobby.is_quick and is_ready):
        return None
    return lobby.starts_at or now + timedelta(seconds=settings.QUICK_GAME_COUNTDOWN)


def _first_waiting(lobby: Lobby, members: Sequence[Member]) -> Member | None:
    """Of those who are here, besides the host, the one who came first."""
    others = [m for m in members if m.user_id and m.user_id != lobby.host_id and not m.away]
    return min(others, key=lambda member: member.joined_at, default=None)


def _host_seen_at(lobby: Lobby, members: Sequence[Member]) -> datetime:
    """The host of a rematch has no place in it until they accept."""
    return next((m.seen_at for m in members if m.user_id and m.user_id == lobby.host_id), lobby.created_at)
