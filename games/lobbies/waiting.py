"""How long an open lobby waits for anyone. Pure: ``editing`` and ``housekeeping`` store the answers."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.conf import settings

from accounts.presence import awaited_since, here_since
from games.models import Lobby, Member

# By whether the lobby is public. Friends wait longer, since a host often leaves the page to send the link.
HOST_MUST_START_WITHIN = {True: timedelta(seconds=45), False: timedelta(minutes=5)}
CLOSED_AFTER = {True: timedelta(hours=1), False: timedelta(days=7)}
CLOSED_IN_A_GROUP_AFTER = timedelta(hours=6)  # or the next evening would find last week's people seated


def next_review(lobby: Lobby, members: Sequence[Member], now: datetime) -> datetime:
    """The first moment at which an answer below could change, if nobody were seen again."""
    waits = (now - here_since(now), now - awaited_since(now), HOST_MUST_START_WITHIN[lobby.public])
    people = [member for member in members if member.user_id]
    starts = (lobby.created_at, *(one.seen_at for one in people), *(one.joined_at for one in people))
    is_behind = any(one.seen_at < here_since(now) and not one.away for one in people)
    if is_behind or overstayed(lobby, members, now) or next_host(lobby, members, now):
        return now
    ends = (start + wait for start in starts for wait in waits if start + wait >= now)
    calls_end = (one.on_call_until for one in people if one.on_call_until and one.is_on_call(now))
    return min([closes_at(lobby), *ends, *calls_end])


def closes_at(lobby: Lobby) -> datetime:
    return lobby.seen_at + (CLOSED_IN_A_GROUP_AFTER if lobby.group_id else CLOSED_AFTER[lobby.public])


def anyone_may_start(lobby: Lobby, members: Sequence[Member], now: datetime) -> bool:
    """Once the host is away, or has kept someone waiting too long."""
    if not (first := _first_waiting(lobby, members)):
        return False
    host_seen_at = _host_seen_at(lobby, members)
    # The first friend to follow a private link gives its sender a moment to come back.
    host_missed_since = host_seen_at if lobby.public else max(host_seen_at, first.joined_at)
    return (
        host_missed_since < here_since(now) or now - first.joined_at >= HOST_MUST_START_WITHIN[lobby.public]
    )


def next_host(lobby: Lobby, members: Sequence[Member], now: datetime) -> Member | None:
    """Who takes over from a host who has been away too long during their wait, if anyone does."""
    if not (first := _first_waiting(lobby, members)):
        return None
    waiting_since = max(first.joined_at, _host_seen_at(lobby, members))
    return first if waiting_since <= awaited_since(now) else None


def overstayed(lobby: Lobby, members: Sequence[Member], now: datetime) -> list[Member]:
    """Those who have been away too long from a public lobby, and whose seats go to others.

    A lobby that someone made by hand waits for them as long as nobody else needs it. An empty Quick game does
    not, or its player would come back to wait apart from those who came since.
    """
    people = [member for member in members if member.user_id]
    is_needed = lobby.is_quick or any(not member.away for member in people)
    gone = [m for m in people if m.seen_at <= awaited_since(now) and not m.is_on_call(now)]
    return gone if lobby.public and is_needed else []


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
