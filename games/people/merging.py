"""A guest who logs in to an account becomes that account."""

from contextlib import suppress
from functools import partial

from django.db import transaction
from django.db.models import F

from accounts.models import User
from accounts.models.sanction import apply_sanctions
from games import news
from games.errors import Conflict
from games.groups import upkeep
from games.lobbies import names
from games.lobbies.editing import editing
from games.lobbies.transfers import copy_blocks
from games.locking import lock_tables_of
from games.models import Career, DailyTry, Game, Lobby, Report, SeatLink
from games.models.game import WINNING_SEAT
from games.play import commit
from games.play.table import Table
from games.tournaments import entrants

from . import removal


def has_anything_to_keep(guest: User) -> bool:
    return any(
        kept.exists()
        for kept in (
            guest.seats,
            guest.memberships,
            guest.sanctions,
            guest.seat_claims,
            guest.group_memberships,
            guest.entries,
        )
    )


@transaction.atomic
def merge_guest(guest: User, account: User) -> None:
    """Give the account all that the guest had, sanctions included, and delete the guest.

    Nobody may hold two hands in one game. Where both have a seat, the account keeps its own, and the guest's
    becomes anonymous and is played by a bot, as for any deleted account.
    """
    lock_tables_of(guest, account)
    if not User.objects.select_for_update(no_key=True).filter(pk=guest.pk, is_guest=True).first():
        return  # another request has just merged them
    upkeep.merge_memberships(guest, account)
    entrants.merge_entries(guest, account)
    _move_places_in_lobbies(guest, account)
    Lobby.objects.filter(host=guest).update(host=account)
    Lobby.objects.filter(title_author=guest).update(title_author=account)
    SeatLink.objects.filter(seat__user=guest).delete()
    _keep_one_try_a_day(guest, account)
    commit.change_games_of(guest.pk, partial(_move_seat, guest.pk, account.pk))
    _move_finished_games(guest, account)
    _move_standing(guest, account)
    removal.delete_user(guest)
    names.show_new_name(account)
    if account.is_banned:
        removal.withdraw(account)
    news.publish(news.UserChanged(account.pk))


def _move_places_in_lobbies(guest: User, account: User) -> None:
    for lobby_id in guest.memberships.order_by("lobby").values_list("lobby", flat=True):
        with suppress(Conflict), editing(lobby_id) as lobby:  # if it has just started, the seat is moved next
            if lobby.members.filter(user=account).exists():
                lobby.members.filter(user=guest).delete()
            else:
                lobby.members.filter(user=guest).update(user=account)
            if lobby.host_id == guest.pk:
                lobby.host = account


def _keep_one_try_a_day(guest: User, account: User) -> None:
    """Of two tries at one daily deal, the guest's becomes practice, unless only it was on the day."""
    own = {one.deal_id: one for one in DailyTry.objects.filter(game__seats__user=account)}
    for tried in DailyTry.objects.filter(game__seats__user=guest, deal__in=list(own)):
        other = own[tried.deal_id]
        spare = other if tried.on_the_day and not other.on_the_day else tried
        counted = account.seats.counted().filter(game=spare.game_id)
        games, wins = counted.count(), counted.filter(WINNING_SEAT).count()
        Career.objects.filter(user=account).update(games=F("games") - games, wins=F("wins") - wins)
        Game.objects.filter(pk=spare.game_id).update(kind=Game.Kind.PRACTICE)
        commit.change(spare.game_id, lambda table, _now: table._replace(kind=Game.Kind.PRACTICE))
        spare.delete()


def _move_seat(guest_id: int, account_id: int, table: Table, _now: float) -> Table:
    seat, own_seat = table.seat_of(guest_id), table.seat_of(account_id)
    if seat is None:
        return table
    if own_seat is None:
        return table.with_player(seat, user_id=account_id)
    return table.with_player(own_seat, host=True) if table.players[seat].host else table


def _move_finished_games(guest: User, account: User) -> None:
    seats = guest.seats.exclude(place=None).exclude(game__in=account.seats.values("game"))
    games = seats.counted().count()
    wins = seats.counted().filter(WINNING_SEAT).count()
    seats.update(user=account)
    Career.objects.get_or_create(user=account)
    Career.objects.filter(user=account).update(games=F("games") + games, wins=F("wins") + wins)


def _move_standing(guest: User, account: User) -> None:
    """What they said, and what others and the moderators have decided about them."""
    guest.messages.update(author=account)
    guest.notices.update(user=account)
    guest.seat_claims.update(user=account)
    guest.sanctions.update(user=account)
    apply_sanctions(account)
    Report.objects.filter(reporter=guest).update(reporter=account)
    Report.objects.filter(accused=guest).update(accused=account)
    for lobby in Lobby.objects.filter(removed=guest):
        lobby.removed.add(account)
    copy_blocks(guest, account)
