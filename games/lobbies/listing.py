"""The tables that the front page lists: the public ones, and the reader's own."""

from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from django.db.models import Prefetch, Q, Window
from django.db.models.functions import RowNumber
from django.utils import timezone

from games.engine import HouseRules
from games.models import Entry, Game, GroupMember, Lobby, Member, PlayerGroup, Seat, Tournament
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


def load_listing() -> Listing:
    members = Prefetch("members", Member.objects.select_related("user"))
    newest_last = Lobby.objects.listed().select_related("host").prefetch_related(members).order_by("pk")
    listed = {lobby: [member.user for member in lobby.members.all()] for lobby in newest_last[:LOBBIES_SHOWN]}
    meetings = ratings.recent_meetings([user.pk for users in listed.values() for user in users if user])
    lobbies = tuple(
        ListedLobby(
            slug=lobby.slug,
            title=lobby.title,
            host_name=str(lobby.host),
            host_is_guest=bool(lobby.host and lobby.host.is_guest),
            rules=lobby.house_rules,
            turn_seconds=lobby.turn_seconds,
            taken=len(users),
            size=lobby.size,
            minutes=estimated_minutes(lobby.house_rules, lobby.size, bots=users.count(None)),
            rating_verdict=ratings.prospect_of(lobby, users, meetings).verdict,
        )
        for lobby, users in listed.items()
    )
    live = Game.objects.filter(status=Game.Status.PLAYING, lobby__public=True).order_by("-pk")
    slugs = dict(live.values_list("pk", "lobby__slug")[:GAMES_SHOWN])
    seats = list(Seat.objects.filter(game__in=list(slugs)).select_related("user"))
    games = tuple(
        ListedGame(slug, tuple(names_of([seat for seat in seats if seat.game_id == pk])))
        for pk, slug in slugs.items()
    )
    return Listing(lobbies, games)


class OwnTables(NamedTuple):
    """Where one user is playing or waiting, newest first, and their groups and events."""

    seats: list[Seat]
    lobbies: list[Lobby]
    groups: list[PlayerGroup]
    tournaments: list[Tournament]


def load_own_tables(user_ids: Collection[int]) -> dict[int, OwnTables]:
    """By user, in six queries however many they are."""
    tables = {user_id: OwnTables([], [], [], []) for user_id in user_ids}
    everyone = Prefetch("game__seats", Seat.objects.select_related("user"))
    running = Seat.objects.filter(user__in=user_ids, place=None).select_related("game__lobby")
    newest = running.annotate(rank=Window(RowNumber(), partition_by="user", order_by="-game")).filter(
        rank__lte=OWN_GAMES_SHOWN
    )
    for seat in newest.defer("game__snapshot").prefetch_related(everyone).order_by("-game"):
        tables[seat.user_id or 0].seats.append(seat)
    waiting = Member.objects.filter(user__in=user_ids).select_related("lobby__host")
    for member in waiting.order_by("-pk"):
        tables[member.user_id or 0].lobbies.append(member.lobby)
    for membership in GroupMember.objects.filter(user__in=user_ids).select_related("group"):
        tables[membership.user_id].groups.append(membership.group)
    current = Tournament.objects.filter(Q(ended_at=None) | Q(ended_at__gt=timezone.now() - EVENT_LISTED_FOR))
    entries = Entry.objects.filter(user__in=user_ids, removed=False, tournament__in=current)
    entered = [(entry.user_id, entry.tournament) for entry in entries.select_related("tournament")]
    organised = [(one.organiser_id, one) for one in current.filter(organiser__in=user_ids, public=False)]
    for user_id, tournament in dict.fromkeys([*organised, *entered]):
        tables[user_id or 0].tournaments.append(tournament)
    return tables
