"""Showing a person's new name, or the lack of one, at every table where they have sat."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import F, Q

from accounts.models import User
from accounts.names import distinct_names
from accounts.text import words
from games import access
from games.locking import lock_tables_of
from games.models import Game, Lobby, Seat
from games.play import commit
from games.play.table import Table

from .editing import editing, redraw_lobbies_of


@transaction.atomic
def show_new_name(user: User) -> None:
    lock_tables_of(user)
    redraw_lobbies_of(user)
    commit.change_games_of(user.pk, lambda table, _now: with_current_names(table))
    outdate_finished_games(user)


def rename(user: User, display_name: str) -> None:
    access.require_may_rename(user)
    user.display_name = display_name
    user.save(update_fields=["display_name"])
    show_new_name(user)


def clear_titles_naming(user: User) -> None:
    """Remove the title from each of their tables where it holds their whole name, or their first name."""
    names = [words(user.display_name), *([] if user.is_guest else [words(user.username)])]
    # A short first word is more often "les" or "the" than a name.
    telling = [{name[0]} if len(name[0]) > 3 else set(name) for name in names if name]
    theirs = (
        Q(title_author=user)
        | Q(host=user)
        | Q(pk__in=user.memberships.values("lobby"))
        | Q(pk__in=user.seats.values("game"))
    )
    titled = Lobby.objects.filter(theirs).exclude(title="").values_list("pk", "title")
    clear_titles(pk for pk, title in titled if any(name <= set(words(title)) for name in telling))


def clear_titles(lobby_ids: Iterable[int]) -> None:
    for lobby_id in sorted(lobby_ids):
        with editing(lobby_id, must_be_open=False) as lobby:
            lobby.title = ""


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
    if table.kind is Game.Kind.EVENT:
        aliases = dict(Seat.objects.filter(game=table.id).exclude(alias="").values_list("index", "alias"))
        names |= {table.players[seat].user_id or 0: alias for seat, alias in aliases.items()}
    return table._replace(
        players=tuple(
            player._replace(name=names[user.pk], guest=user.is_guest, avatar=user.avatar, colour=user.colour)
            if (user := users.get(player.user_id))
            else player
            for player in table.players
        )
    )
