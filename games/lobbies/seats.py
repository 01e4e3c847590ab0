"""Seats changing hands during a private game, and sharing the game afterwards."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games import access
from games.errors import Conflict
from games.models import Lobby, Seat, SeatLink
from games.play import commit, storage
from games.play.table import Player, Table, TableEvent

from . import membership, names

LINK_LIFETIME = timedelta(hours=1)


def take_bot_seat(lobby: Lobby, user: User) -> None:
    access.require_may_take_bot_seat(user, lobby)

    def take(table: Table, now: float) -> Table:
        if table.seat_of(user.pk) is not None:  # a double click
            return table
        seat = next((seat for seat, player in enumerate(table.players) if player.bot), None)
        if seat is None:
            raise Conflict("full", _("Sorry, the last seat has just been taken."))
        return _sit(table, seat, user, now)

    commit.change(lobby.pk, take)
    membership.redraw_lobbies_of(user)


@transaction.atomic
def make_link(lobby: Lobby, host: User, index: int) -> SeatLink:
    table = storage.load(lobby.pk) if lobby.status == Lobby.Status.STARTED else None
    access.require_may_link_seat(host, lobby, table, index)
    seat = Seat.objects.get(game_id=lobby.pk, index=index)
    SeatLink.objects.filter(seat=seat).delete()
    return SeatLink.objects.create(seat=seat)


def usable_links() -> QuerySet[SeatLink]:
    return SeatLink.objects.filter(created_at__gt=timezone.now() - LINK_LIFETIME, seat__user__is_guest=True)


@transaction.atomic
def use_link(link: SeatLink, user: User, keep_name: bool) -> None:
    """Move the seat to this user. The link opens that seat alone, never the old guest's other games."""
    if not usable_links().filter(pk=link.pk).delete()[0]:
        raise Conflict("used", _("This link has already been used."))
    if keep_name and (previous := link.seat.user):
        user.display_name = previous.display_name
        user.save(update_fields=["display_name"])
    commit.change(link.seat.game_id, lambda table, now: _sit(table, link.seat.index, user, now))
    membership.redraw_lobbies_of(user)


def set_shared(lobby: Lobby, user: User, shared: bool) -> None:
    def share(table: Table, _now: float) -> Table:
        access.require_seat(user.pk, table)
        access.require_secrets_revealed(table)
        return table._replace(shared=shared)

    commit.change(lobby.pk, share)


def _sit(table: Table, seat: int, user: User, now: float) -> Table:
    if table.is_over:
        raise Conflict("game_over", _("The game is over."))
    if table.seat_of(user.pk) is not None:
        raise Conflict("seated", _("You already have a seat at this table."))
    table = names.with_current_names(
        table.with_player(seat, **Player(user.pk, name="")._asdict())
    ).with_events(TableEvent("sat_down", seat))
    return table.with_new_turn(now) if seat == table.state.turn else table
