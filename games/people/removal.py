"""Taking someone away from every table, for a ban or for good."""

from contextlib import suppress

from django.db import transaction

from accounts.models import User
from games import news
from games.errors import RequestError
from games.groups import upkeep
from games.lobbies import membership, names
from games.lobbies.editing import redraw_lobbies_of
from games.locking import lock_tables_of
from games.models import Lobby
from games.play import commit, turns
from games.play.table import Table
from games.tournaments import entrants


def withdraw(user: User) -> None:
    """Take a user out of their lobbies, and give their seats to bots."""

    def stand_in(table: Table, _now: float) -> Table:
        seat = table.seat_of(user.pk)
        return table if seat is None else turns.stand_in(table, seat)

    for lobby_id in user.memberships.values_list("lobby", flat=True):
        with suppress(RequestError):  # the game has just started, and the next line covers it
            membership.leave(lobby_id, user)
    commit.change_games_of(user.pk, stand_in)
    user.displays.all().delete()
    upkeep.replace_banned_organiser(user)


@transaction.atomic
def delete_account(user: User) -> None:
    """Their games stay whole, with an anonymous seat. Their chat and the titles they wrote go with them."""
    lock_tables_of(user)
    names.clear_titles(Lobby.objects.filter(title_author=user).exclude(title="").values_list("pk", flat=True))
    names.clear_titles_naming(user)
    delete_user(user)


def delete_user(user: User) -> None:
    """Call it with their tables locked."""
    user_id = user.pk

    def anonymise(table: Table, _now: float) -> Table:
        seat = table.seat_of(user_id)
        return (
            table
            if seat is None
            else names.with_current_names(
                table.with_player(seat, user_id=None, name="", guest=False, host=False, away_since=0)
            )
        )

    redraw_lobbies_of(user)
    upkeep.forget_member(user)
    entrants.forget_entrant(user)
    withdraw(user)
    commit.change_games_of(user.pk, anonymise)
    names.outdate_finished_games(user)
    user.delete()
    news.publish(news.UserChanged(user_id))
