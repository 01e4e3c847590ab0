"""Who has their table open. Nothing here waits for a socket to say goodbye.

Each server stores ``seen_at`` for its open pages every few seconds. Someone who is no longer here is marked
as away. That is a change like any other, so it reaches the others' pages.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime
from functools import partial
from typing import Any

from django.core.cache import cache
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from accounts.models import Notice, User
from accounts.presence import NOTED_EVERY, here_since
from games import news
from games.errors import Conflict
from games.locking import update_unlocked
from games.models import Game, Lobby, Member, Seat
from games.people import notices
from games.play import clocks, commit, turns
from games.play.commands import Command
from games.play.handlers import apply_command
from games.play.table import Table

from . import calls
from .editing import editing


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


def announce_online(user_ids: Collection[int]) -> None:
    """Show them as here on the pages of their groups and events."""
    mark_seen((), user_ids)
    for user_id in user_ids:
        news.publish(news.UserChanged(user_id))


def mark_seen_by_poll(lobby_id: int, user_id: int) -> None:
    """For a page that polls, which would otherwise write every second."""
    if cache.add(f"seen:{lobby_id}:{user_id}", True, NOTED_EVERY):
        mark_seen({(lobby_id, user_id)})


def _at_their_table(
    rows: Iterable[Any], table_field: str, at_tables: Collection[tuple[int, int]]
) -> list[Any]:
    """Of these members or seats. Two who share a device are both here, whichever of them it shows."""
    is_shown = {row: (getattr(row, table_field), row.user) in at_tables for row in rows}
    devices = {row.shared_device for row, shown in is_shown.items() if shown and row.shared_device}
    beside = [row for row, shown in is_shown.items() if not shown and row.shared_device in devices]
    if beside:
        update_unlocked(User.objects.filter(pk__in=[row.user for row in beside]), last_seen=timezone.now())
    return [row for row, shown in is_shown.items() if shown] + beside


def _mark_members_seen(at_tables: Collection[tuple[int, int]], lobby_ids: set[int], now: datetime) -> None:
    members = Member.objects.filter(lobby__in=lobby_ids).values_list(
        "pk", "lobby", "user", "away", "shared_device", named=True
    )
    if not (here := _at_their_table(members, "lobby", at_tables)):
        return
    update_unlocked(Member.objects.filter(pk__in=[row.pk for row in here]), seen_at=now)
    for row in here:
        if row.away:
            with suppress(Conflict), editing(row.lobby) as lobby:  # unless it has just started
                lobby.members.filter(pk=row.pk).update(away=False)
                calls.after_return(lobby, row.user)


def _mark_seats_seen(at_tables: Collection[tuple[int, int]], lobby_ids: set[int], now: datetime) -> None:
    running = Seat.objects.filter(game__in=lobby_ids, place=None)
    seats = running.values_list(
        "pk",
        "game",
        "game__lobby__slug",
        "user",
        "away_since",
        "entry__withdrawn",
        "shared_device",
        named=True,
    )
    if not (here := _at_their_table(seats, "game", at_tables)):
        return
    update_unlocked(Seat.objects.filter(pk__in=[row.pk for row in here]), seen_at=now)
    for row in here:
        if row.away_since:
            commit.change_each([row.game], partial(_return, row.user, row.entry__withdrawn is False))
    arrived = {(row.user, reverse("table", args=[row.game__lobby__slug])) for row in here}
    told = Notice.objects.filter(kind__in=Notice.CALLS_TO_A_GAME, user__in=[row.user for row in here])
    if answered := [pk for pk, *call in told.values_list("pk", "user", "path") if tuple(call) in arrived]:
        notices.withdraw(pk__in=answered)


def games_with_absences() -> QuerySet[Game]:
    """Those with a player who has left and is not yet shown as away, and those that nobody has open."""
    deserted = Game.objects.filter(status=Game.Status.PLAYING, lobby__seen_at__lt=here_since()).exclude(
        kind=Game.Kind.BOTS
    )
    return Game.objects.filter(Q(pk__in=_unseen_seats().values("game")) | Q(pk__in=deserted.values("pk")))


def note_absences(game: Game) -> None:
    """``housekeeping`` does the same for lobbies."""
    for seat in _unseen_seats().filter(game=game).select_related("entry"):
        assert seat.user_id
        commit.change(game.pk, partial(_go_away, seat.user_id, seat.seen_at.timestamp()))
        if seat.entry and not seat.entry.withdrawn:
            notices.tell(
                seat.user_id, Notice.Kind.GAME_STARTED, game.get_absolute_url(), group_id=game.lobby.group_id
            )
    if game.lobby.seen_at < here_since():
        commit.change(game.pk, clocks.go_idle)


def _unseen_seats() -> QuerySet[Seat]:
    return Seat.objects.filter(place=None, user__isnull=False, away_since=0, seen_at__lt=here_since())


def call_to_table(game: Game, last_seen: dict[int, datetime]) -> None:
    """Tell people who were dealt in while elsewhere. Their arrival or the game's end takes it back."""
    for user_id, seen_at in last_seen.items():
        if seen_at < here_since():  # so that the table need not wait to learn that they are away
            game.seats.filter(user=user_id).update(seen_at=seen_at)
    notices.tell_each(last_seen, Notice.Kind.GAME_STARTED, game.get_absolute_url(), game.lobby.group_id)


def _go_away(user_id: int, since: float, table: Table, _now: float) -> Table:
    """An event waits for nobody, so there a bot stands in at once."""
    seat = table.seat_of(user_id)
    if seat is None or table.is_over:
        return table
    table = table.with_player(seat, away_since=since)
    is_racing = table.kind is Game.Kind.EVENT and table.status is not Game.Status.PAUSED
    return turns.stand_in(table, seat) if is_racing else table


def _return(user_id: int, is_in_an_event: bool, table: Table, now: float) -> Table:
    seat = table.seat_of(user_id)
    if seat is None or table.is_over or not table.players[seat].away:
        return table
    table = table.with_player(seat, away_since=0)
    return apply_command(user_id, Command("come_back"), table, now) if is_in_an_event else table
