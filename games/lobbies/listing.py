"""The public tables that the front page lists."""

from typing import NamedTuple

from django.db.models import Count

from games.engine import HouseRules
from games.models import Game, Lobby, Seat
from games.models.game import names_of
from games.results import ratings

LOBBIES_SHOWN, GAMES_SHOWN = 30, 6


class ListedLobby(NamedTuple):
    slug: str
    title: str
    host_name: str
    rules: HouseRules
    turn_seconds: int | None
    taken: int
    size: int
    rated: bool


class ListedGame(NamedTuple):
    slug: str
    names: tuple[str, ...]


class Listing(NamedTuple):
    lobbies: tuple[ListedLobby, ...]
    games: tuple[ListedGame, ...]


def load_listing() -> Listing:
    listed = Lobby.objects.listed().select_related("host").annotate(taken=Count("members"))
    lobbies = tuple(
        ListedLobby(
            slug=lobby.slug,
            title=lobby.title,
            host_name=str(lobby.host),
            rules=lobby.house_rules,
            turn_seconds=lobby.turn_seconds,
            taken=lobby.taken,  # type: ignore[attr-defined]
            size=lobby.size,
            rated=ratings.has_rated_options(lobby),
        )
        for lobby in listed.order_by("pk")[:LOBBIES_SHOWN]
    )
    live = Game.objects.filter(status=Game.Status.PLAYING, lobby__public=True).order_by("-pk")
    slugs = dict(live.values_list("pk", "lobby__slug")[:GAMES_SHOWN])
    seats = list(Seat.objects.filter(game__in=list(slugs)).select_related("user"))
    games = tuple(
        ListedGame(slug, tuple(names_of([seat for seat in seats if seat.game_id == pk])))
        for pk, slug in slugs.items()
    )
    return Listing(lobbies, games)
