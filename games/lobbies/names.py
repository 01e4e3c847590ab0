"""Showing a new name at the tables where someone sits."""

from accounts.models import User
from games.play import commit
from games.play.table import Table

from . import membership


def show_new_name(user: User) -> None:
    def rename(table: Table, _now: float) -> Table:
        seat = table.seat_of(user.pk)
        return table if seat is None else table.with_player(seat, name=user.username, guest=user.is_guest)

    membership.redraw_lobbies_of(user)
    commit.change_games_of(user.pk, rename)
