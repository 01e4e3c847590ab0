"""Seats changing hands during a private game: a latecomer replaces a bot, or a guest changes device.

A seat link shows a hand to whoever opens it. So it works only while its guest is away, the table is told when
it is made and when it is used, and the guest's own browser can take the seat back.
"""

import time
from datetime import timedelta
from functools import partial

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from accounts.models.sanction import copy_sanctions
from games import access
from games.errors import Conflict
from games.models import Game, Lobby, Seat, SeatClaim, SeatLink
from games.play import commit, storage
from games.play.table import Player, Table, TableEvent, TableEventKind

from . import names, notices
from .editing import editing

LINK_LIFETIME = timedelta(hours=1)
SAME_LINK_WITHIN = timedelta(minutes=1)  # so that a second tap does not cancel the link just shown


def take_bot_seat(lobby: Lobby, user: User) -> None:
    access.require_may_take_bot_seat(user, lobby, storage.load(lobby.pk))

    def take(table: Table, now: float) -> Table:
        if table.seat_of(user.pk) is not None:  # a double click
            return table
        seat = next((seat for seat, player in enumerate(table.players) if player.bot), None)
        if seat is None:
            raise Conflict("full", _("Sorry, the last seat has just been taken."))
        return _sit(seat, user, "sat_down", table, now)

    with editing(lobby.pk, must_be_open=False):
        commit.change(lobby.pk, take)
        _note_arrival(lobby, user)


def make_link(lobby: Lobby, user: User, index: int) -> SeatLink:
    with editing(lobby.pk, must_be_open=False) as locked:
        table = storage.load(lobby.pk) if locked.status == Lobby.Status.STARTED else None
        access.require_may_link_seat(user, table, index, time.time())
        seat = Seat.objects.get(game_id=lobby.pk, index=index)
        links = SeatLink.objects.filter(seat=seat)
        if recent := links.filter(created_at__gt=timezone.now() - SAME_LINK_WITHIN).first():
            return recent
        links.delete()
        commit.change(lobby.pk, lambda table, _now: table.with_events(TableEvent("link_made", index)))
        return SeatLink.objects.create(seat=seat)


def usable_links() -> QuerySet[SeatLink]:
    now = timezone.now()
    for_absent_guests = SeatLink.objects.filter(seat__user__is_guest=True, seat__away_since__gt=0)
    return for_absent_guests.filter(created_at__gt=now - LINK_LIFETIME).exclude(
        seat__user__banned_until__gt=now
    )


def use_link(link: SeatLink, user: User, keep_name: bool) -> None:
    """Move the seat to this user. The link opens that seat alone, never the old guest's other games."""
    with editing(link.seat.game_id, must_be_open=False) as lobby:
        if not usable_links().filter(pk=link.pk).delete()[0]:
            raise Conflict("used", _("This link has already been used."))
        seat = Seat.objects.select_related("user").get(pk=link.seat_id)
        assert seat.user
        Game.objects.select_for_update(no_key=True).only("pk").get(pk=lobby.pk)  # games come before users
        if keep_name:
            user.display_name = seat.user.display_name
            user.save(update_fields=["display_name"])
        if user.is_guest:
            copy_sanctions(seat.user, user)
        SeatClaim.objects.create(seat=seat, user=seat.user)
        notices.tell(seat.user.pk, Notice.Kind.SEAT_MOVED, path=lobby.get_absolute_url())
        _move_seat(lobby, seat, user)


def take_seat_back(lobby_id: int, user: User) -> None:
    """Undo the link that moved this guest's seat, and any links used on it since."""
    with editing(lobby_id, must_be_open=False) as lobby:
        if user.seats.filter(game=lobby_id).exists():  # a second tap
            return
        claim = access.require_seat_claim(claim_of(user.pk, lobby_id))
        claim.seat.claims.filter(pk__gte=claim.pk).delete()
        SeatLink.objects.filter(seat=claim.seat).delete()
        if claim.seat.user_id:
            notices.tell(claim.seat.user_id, Notice.Kind.SEAT_MOVED)
        _move_seat(lobby, claim.seat, user)


def claim_of(user_id: int | None, lobby_id: int) -> SeatClaim | None:
    return (
        SeatClaim.objects.filter(user=user_id, seat__game=lobby_id)
        .select_related("seat")
        .order_by("pk")
        .first()
    )


def _move_seat(lobby: Lobby, seat: Seat, user: User) -> None:
    """Hosting goes with the seat."""
    commit.change(lobby.pk, partial(_sit, seat.index, user, "seat_moved"))
    if seat.user_id and lobby.host_id == seat.user_id:
        lobby.host = user
    _note_arrival(lobby, user)


def _sit(seat: int, user: User, event: TableEventKind, table: Table, now: float) -> Table:
    if table.is_over:
        raise Conflict("game_over", _("The game is over."))
    if table.seat_of(user.pk) is not None:
        raise Conflict("seated", _("You already have a seat at this table."))
    newcomer = Player(user.pk, name="", host=table.players[seat].host)
    table = names.with_current_names(table.with_player(seat, **newcomer._asdict()))
    table = table.with_events(TableEvent(event, seat))
    return table.with_new_turn(now) if seat == table.state.turn else table


def _note_arrival(lobby: Lobby, user: User) -> None:
    user.seats.filter(game=lobby.pk).update(seen_at=timezone.now())
    notices.withdraw(user.pk, lobby.get_absolute_url())
