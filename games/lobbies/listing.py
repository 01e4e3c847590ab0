"""The tables that the front page lists: the public ones, and the reader's own."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from django.db.models import CharField, DateTimeField, Q, QuerySet, Value
from django.db.models.functions import Cast
from django.urls import reverse
from django.utils import timezone

from games.engine import HouseRules
from games.models import Game, Lobby, Member, PlayerGroup, Seat, Tournament
from games.models.game import names_of
from games.narration.duration import estimated_minutes
from games.results import ratings

LOBBIES_SHOWN, GAMES_SHOWN, OWN_GAMES_SHOWN = 30, 6, 10
EVENT_LISTED_FOR = timedelta(days=2)  # after its end


class ListedLobby(NamedTuple):
    slug: str
    title: str
    host_name: str
    host_is_guest: bool
    rules: HouseRules
    turn_seconds: int | None
    taken: int
    size: int
    minutes: int
    rating_verdict: str


class ListedGame(NamedTuple):
    slug: str
    names: tuple[str, ...]


class Listing(NamedTuple):
    lobbies: tuple[ListedLobby, ...]
    games: tuple[ListedGame, ...]
    next_event: Tournament | None


def load_listing() -> Listing:
    oldest = Lobby.objects.listed().order_by("pk").values("pk")[:LOBBIES_SHOWN]
    members = Member.objects.filter(lobby__in=oldest).select_related("user", "program", "lobby__host")
    listed = {
        lobby: list(seated) for lobby, seated in groupby(members.order_by("lobby", "pk"), attrgetter("lobby"))
    }
    meetings = ratings.recent_meetings(
        [one.user_id for seated in listed.values() for one in seated if one.user_id]
    )
    lobbies = tuple(
        ListedLobby(
            slug=lobby.slug,
            title=lobby.title,
            host_name=str(lobby.host),
            host_is_guest=bool(lobby.host and lobby.host.is_guest),
            rules=lobby.house_rules,
            turn_seconds=lobby.turn_seconds,
            taken=len(seated),
            size=lobby.size,
            minutes=estimated_minutes(
                lobby.house_rules, lobby.size, bots=sum(not one.user_id for one in seated)
            ),
            rating_verdict=ratings.prospect_of(lobby, seated, meetings).verdict,
        )
        for lobby, seated in listed.items()
    )
    live = Game.objects.filter(status=Game.Status.PLAYING, lobby__public=True)
    newest = live.order_by("-pk").values("pk")[:GAMES_SHOWN]
    games = tuple(
        ListedGame(game.lobby.slug, tuple(names_of(seats))) for game, seats in _seats_by_game(newest).items()
    )
    return Listing(lobbies, games, Tournament.upcoming_public().first())


def _seats_by_game(game_ids: QuerySet[Any, Any]) -> dict[Game, list[Seat]]:
    """Newest first."""
    seats = Seat.objects.filter(game__in=game_ids).select_related("user", "game__lobby")
    in_order = seats.defer("game__snapshot").order_by("-game", "index")
    return {game: list(seated) for game, seated in groupby(in_order, attrgetter("game"))}


class OwnPlace(NamedTuple):
    url: str
    title: str
    host_name: str  # of a lobby
    starts_at: datetime | None  # of an event that is still to come
    is_cancelled: bool


class OwnTables(NamedTuple):
    """Where one user is playing, and their lobbies, groups and events. Each is newest first."""

    games: list[tuple[Game, list[Seat]]]
    places: dict[str, list[OwnPlace]]  # by the name of their route


def load_own_tables(user_ids: Collection[int]) -> dict[int, OwnTables]:
    """By user, in two queries however many they are."""
    tables = {user_id: OwnTables([], defaultdict(list)) for user_id in user_ids}
    running = Seat.objects.filter(user__in=user_ids, place=None).values("game")
    for game, seats in _seats_by_game(running).items():
        for seat in seats:
            if (own := tables.get(seat.user_id or 0)) and len(own.games) < OWN_GAMES_SHOWN:
                own.games.append((game, seats))
    for user_id, route, key, title, host_name, _pk, starts_at, status, heat in _own_places(user_ids):
        url, is_waiting = reverse(route, args=[key]), status == Tournament.Status.WAITING
        is_cancelled = Tournament(status=status, heat=heat).is_cancelled
        place = OwnPlace(url, title, host_name or "", starts_at if is_waiting else None, is_cancelled)
        tables[user_id].places[route].append(place)
    return tables


def _own_places(user_ids: Collection[int]) -> QuerySet[Any, Any]:
    """Rows of the user, the place's route, key, title, host and id, and an event's state."""
    lobbies = Lobby.objects.filter(members__user__in=user_ids)
    groups = PlayerGroup.objects.filter(members__user__in=user_ids)
    events = Tournament.objects.filter(Q(ended_at=None) | Q(ended_at__gt=timezone.now() - EVENT_LISTED_FOR))
    entered = events.filter(entries__user__in=user_ids, entries__removed=False)
    organised = events.filter(organiser__in=user_ids, public=False)
    event, group_key, nobody = Value("tournament"), Cast("pk", CharField()), Value("")
    state, no_state = ("starts_at", "status", "heat"), (Cast(Value(None), DateTimeField()), nobody, Value(0))
    first, *others = (
        lobbies.values_list(
            "members__user", Value("table"), "slug", "title", "host__display_name", "pk", *no_state
        ),
        groups.values_list("members__user", Value("group_by_id"), group_key, "name", nobody, "pk", *no_state),
        entered.values_list("entries__user", event, "slug", "name", nobody, "pk", *state),
        organised.values_list("organiser", event, "slug", "name", nobody, "pk", *state),
    )
    return first.union(*others).order_by("-pk")
