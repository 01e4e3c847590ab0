"""Showing a person's new name, or the lack of one, at every table where they have sat."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import F, Q

from accounts.models import User
from accounts.text import words
from games import access, news
from games.lobbies.editing import editing, redraw_lobbies_of
from games.locking import lock_tables_of
from games.models import Game, Lobby
from games.play import commit
from games.play.players import with_current_players


@transaction.atomic
def show_new_name(user: User) -> None:
    lock_tables_of(user)
    redraw_tables_of(user)
    commit.change_games_of(user.pk, with_current_players)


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


def redraw_tables_of(user: User) -> None:
    """Raise the revisions of their lobbies and finished games, so that a server with one open reads it again.

    Only the names in a finished game can change, so this does not go through ``commit`` for each.
    """
    redraw_lobbies_of(user)
    finished = user.seats.exclude(place=None).values("game")
    Lobby.objects.filter(pk__in=finished).update(revision=F("revision") + 1)
    Game.objects.filter(pk__in=finished).update(revision=F("revision") + 1)
    news.publish(news.UserChanged(user.pk))
