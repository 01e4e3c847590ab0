"""What a change to a user means for the tables they are at."""

from contextlib import suppress

from django.db import transaction

from accounts.models import User
from games import news
from games.errors import RequestError
from games.lobbies import membership
from games.play import commit, turns
from games.play.table import Table


def show_new_name(user: User) -> None:
    def rename(table: Table, _now: float) -> Table:
        seat = table.seat_of(user.pk)
        return table if seat is None else table.with_player(seat, name=user.username, guest=user.is_guest)

    membership.redraw_lobbies_of(user)
    _change_running_games(user, rename)


def withdraw(user: User) -> None:
    """Take a user out of their lobbies, and give their seats to bots."""

    def stand_in(table: Table, _now: float) -> Table:
        seat = table.seat_of(user.pk)
        return table if seat is None else turns.stand_in(table, seat)

    for lobby_id in user.memberships.values_list("lobby", flat=True):
        with suppress(RequestError):  # the game has just started, and the next line covers it
            membership.leave(lobby_id, user)
    _change_running_games(user, stand_in)


@transaction.atomic
def delete_account(user: User) -> None:
    """Their games stay whole, with an anonymous seat. Their chat goes with them."""
    user_id = user.pk

    def anonymise(table: Table, _now: float) -> Table:
        seat = table.seat_of(user_id)
        return table if seat is None else table.with_player(seat, user_id=None, name="", guest=False)

    membership.redraw_lobbies_of(user)
    withdraw(user)
    _change_running_games(user, anonymise)
    user.delete()
    news.after_commit(news.Changed("user", user_id))


def _change_running_games(user: User, transition: commit.Transition) -> None:
    for game_id in user.seats.filter(place=None).order_by("game").values_list("game", flat=True):
        commit.change(game_id, transition)
