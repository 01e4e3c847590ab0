"""Showing a person's new name, or the lack of one, at every table where they have sat."""

from django.db import transaction
from django.db.models import F

from accounts.models import User
from accounts.names import distinct_names
from games.models import Game, Lobby
from games.play import commit
from games.play.table import Table

from . import membership


@transaction.atomic
def show_new_name(user: User) -> None:
    membership.redraw_lobbies_of(user)
    commit.change_games_of(user.pk, lambda table, _now: with_current_names(table))
    outdate_finished_games(user)


def outdate_finished_games(user: User) -> None:
    """Raise the revisions of their finished games, so that a server with one open reads it again.

    Only the names in such a game can change, so this does not go through ``commit`` for each.
    """
    finished = user.seats.exclude(place=None).values("game")
    Lobby.objects.filter(pk__in=finished).update(revision=F("revision") + 1)
    Game.objects.filter(pk__in=finished).update(revision=F("revision") + 1)


def with_current_names(table: Table) -> Table:
    """Name everyone again, since a change to one name can add or remove a number on another."""
    users = User.objects.in_bulk([player.user_id for player in table.players if player.user_id])
    names = distinct_names(users.values())
    return table._replace(
        players=tuple(
            player._replace(name=names[user.pk], guest=user.is_guest, avatar=user.avatar, colour=user.colour)
            if (user := users.get(player.user_id))
            else player
            for player in table.players
        )
    )
