"""Who has their table open. Nothing here waits for a socket to say goodbye.

Each server stores ``seen_at`` for its open pages every few seconds. Someone who has not been seen for
``settings.AWAY_AFTER`` is marked as away, which is a change like any other, and so reaches the others' pages.
"""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from functools import partial

from django.core.cache import cache
from django.urls import reverse
from django.utils import timezone

from accounts.models import Notice, User
from games import news
from games.errors import Conflict
from games.locking import update_unlocked
from games.models import Game, Lobby, Member, Seat, SeatLink
from games.play import clocks, commit
from games.play.table import Table

from . import notices
from .editing import editing
from .waiting import away_cutoff

POLLS_NOTED_EVERY = 10  # seconds


def mark_seen(at_tables: Collection[tuple[int, int]], online: Collection[int] = ()) -> None:
    """``at_tables`` holds (lobby, user) for people who have a place there."""
    now = timezone.now()
    if online:
        update_unlocked(User.objects.filter(pk__in=online), last_seen=now)
    if not (lobby_ids := {lobby_id for lobby_id, _user in at_tables}):
        return
    update_unlocked(Lobby.objects.filter(pk__in=lobby_ids), seen_at=now)
    _mark_members_seen(at_tables, lobby_ids, now)
    _mark_seats_seen(at_tables, lobby_ids, now)
    if idle := Game.objects.filter(pk__in=lobby_ids, status=Game.Status.IDLE).values_list("pk", flat=True):
        commit.change_each(idle, clocks.wake)
        news.publish(news.ListingChanged())


def mark_seen_by_poll(lobby_id: int, user_id: int) -> None:
    """For a page that polls, which would otherwise write every second."""
    if cache.add(f"seen:{lobby_id}:{user_id}", True, POLLS_NOTED_EVERY):
        mark_seen({(lobby_id, user_id)})


def _mark_members_seen(at_tables: Collection[tuple[int, int]], lobby_ids: set[int], now: datetime) -> None:
    members = Member.objects.filter(lobby__in=lobby_ids).values_list(
        "pk", "lobby", "user", "away", named=True
    )
    if not (here := [row for row in members if (row.lobby, row.user) in at_tables]):
        return
    update_unlocked(Member.objects.filter(pk__in=[row.pk for row in here]), seen_at=now)
    for row in here:
        if row.away:
            with suppress(Conflict), editing(row.lobby) as lobby:  # unless it has just started
                lobby.members.filter(pk=row.pk).update(away=False)


def _mark_seats_seen(at_tables: Collection[tuple[int, int]], lobby_ids: set[int], now: datetime) -> None:
    running = Seat.objects.filter(game__in=lobby_ids, place=None)
    seats = running.values_list("pk", "game", "game__lobby__slug", "user", "away_since", named=True)
    if not (here := [row for row in seats if (row.game, row.user) in at_tables]):
        return
    update_unlocked(Seat.objects.filter(pk__in=[row.pk for row in here]), seen_at=now)
    for row in here:
        if row.away_since:
            commit.change_each([row.game], partial(_set_away, row.user, 0))
            SeatLink.objects.filter(seat=row.pk).delete()  # it was for someone who had lost their seat
            notices.withdraw(row.user, reverse("table", args=[row.game__lobby__slug]))


def mark_players_away() -> None:
    """Show who has left each running game. ``housekeeping`` does the same for lobbies."""
    unseen = Seat.objects.filter(
        place=None, user__isnull=False, away_since=0, seen_at__lt=away_cutoff(timezone.now())
    )
    for game_id, user_id, seen_at in unseen.values_list("game", "user", "seen_at"):
        commit.change_each([game_id], partial(_set_away, user_id, seen_at.timestamp()))


def call_to_table(game: Game, user_id: int, seen_at: datetime) -> None:
    """For someone who was dealt in while elsewhere. Their arrival takes the notice back."""
    commit.change(game.pk, partial(_set_away, user_id, seen_at.timestamp()))
    notices.tell(user_id, Notice.Kind.GAME_STARTED, path=game.get_absolute_url())


def _set_away(user_id: int, since: float, table: Table, _now: float) -> Table:
    seat = table.seat_of(user_id)
    if seat is None or table.players[seat].away_since == since:
        return table
    return table.with_player(seat, away_since=since)
