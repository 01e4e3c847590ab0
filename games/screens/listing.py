"""The front page's public tables, which are the same for everyone."""

from django.db.models import Count

from games.models import Game, Lobby, Seat
from games.results import ratings

from .region import Regions, region

LOBBIES_SHOWN, GAMES_SHOWN = 30, 6


def listing_regions() -> Regions:
    listed = Lobby.objects.listed().select_related("host").annotate(taken=Count("members"))
    lobbies = tuple(
        (
            lobby.slug,
            lobby.title,
            str(lobby.host),
            lobby.house_rules,
            lobby.turn_seconds,
            lobby.taken,  # type: ignore[attr-defined]
            lobby.size,
            ratings.has_rated_options(lobby),
        )
        for lobby in listed.order_by("pk")[:LOBBIES_SHOWN]
    )
    live = Game.objects.filter(status=Game.Status.PLAYING, lobby__public=True).order_by("-pk")
    slugs = dict(live.values_list("pk", "lobby__slug")[:GAMES_SHOWN])
    seats = list(Seat.objects.filter(game__in=list(slugs)).select_related("user"))
    games = tuple(
        (slug, tuple(seat.name for seat in seats if seat.game_id == pk)) for pk, slug in slugs.items()
    )
    return {"listing": region("listing", lobbies=lobbies, games=games)}
