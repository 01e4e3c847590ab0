"""A lobby and its game as they stand, read in a fixed number of queries."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from accounts.models import Block, User
from games.access.tournaments import entrants_of
from games.models import ChatMessage, Lobby, Member, NightAnswer, Seat
from games.models.game import names_of, people_at
from games.places import removals_from
from games.play import storage
from games.play.table import Table
from games.results import points, ratings

from . import calls

CHAT_SHOWN = 40


class RematchAnswer(NamedTuple):
    """What one player of a finished game has said to its rematch."""

    user_id: int
    name: str
    answer: Literal["accepted", "declined", "deciding"]


@dataclass(frozen=True, slots=True)
class LobbyState:
    """A lobby at one revision, with all that its page shows."""

    lobby: Lobby
    members: tuple[Member, ...]  # empty once the game has started
    removed: tuple[User, ...]  # likewise
    chat: tuple[ChatMessage, ...]  # oldest first
    blocks: frozenset[tuple[int, int]]  # (reader, author), among those in the chat
    # To this lobby while it is open, and afterwards to its rematch.
    rematch_answers: tuple[RematchAnswer, ...]
    prospect: ratings.Prospect
    group_members: frozenset[int]  # user ids; empty outside a group
    entrants: frozenset[int]  # likewise for an event, with its organiser
    earlier_points: points.Totals | None  # the running score before this game, where one is kept
    expected: tuple[str, ...]  # those who said yes to this game night, and have not come

    def member(self, user_id: int | None) -> Member | None:
        return next((m for m in self.members if user_id is not None and m.user_id == user_id), None)


def load_lobby_and_table(slug: str) -> tuple[LobbyState, Table | None]:
    """The lobby, and its game if that has started. Raises ``Lobby.DoesNotExist``.

    A game's players ask for it together, so while its revisions stand they share one reading.
    """
    lobbies = Lobby.objects.filter(slug=slug)
    pk, revision, game_revision = lobbies.values_list("pk", "revision", "game__revision").get()
    known = storage.cached(pk)
    if known and known.revision == game_revision:
        return _state_during_play(slug, revision), known
    state = _state_at(slug)
    return state, storage.load(pk) if state.lobby.status == Lobby.Status.STARTED else None


@lru_cache(maxsize=128)
def _state_during_play(slug: str, _revision: int) -> LobbyState:
    return _state_at(slug)


def _state_at(slug: str) -> LobbyState:
    lobby = Lobby.objects.select_related("host", "title_author").get(slug=slug)
    is_open = lobby.status == Lobby.Status.OPEN
    members = tuple(lobby.members.select_related("user", "program__owner")) if is_open else ()
    latest = ChatMessage.objects.filter(lobby=lobby, hidden=False).select_related("author").order_by("-pk")
    chat = tuple(latest[:CHAT_SHOWN])[::-1]
    blocks: frozenset[tuple[int, int]] = frozenset()
    if chat:
        readers = people_at(lobby)
        between = Block.objects.filter(
            blocker__in=readers.values("user"), blocked__in={m.author_id for m in chat}
        )
        blocks = frozenset(between.values_list("blocker", "blocked"))
    removed = tuple(one.user for one in removals_from(lobby).select_related("user")) if is_open else ()
    rematch = lobby if is_open and lobby.is_rematch else lobby.rematch
    answers = _answers_to(rematch) if rematch else ()
    prospect = ratings.prospect_of(lobby, members)
    group_members = frozenset(lobby.group.members.values_list("user", flat=True) if lobby.group else ())
    entrants = entrants_of(lobby.tournament) if lobby.tournament else frozenset()
    return LobbyState(
        lobby,
        members,
        removed,
        chat,
        blocks,
        answers,
        prospect,
        group_members,
        entrants,
        points.before(lobby),
        _expected_in(lobby.group_id) if lobby.group_id and is_open and not lobby.is_rematch else (),
    )


def _expected_in(group_id: int) -> tuple[str, ...]:
    """Nobody is missed who sits at another of the group's tables."""
    coming = NightAnswer.objects.about_now(group_id).filter(is_coming=True)
    if not (names := dict(coming.values_list("member__user", "member__user__display_name"))):
        return ()
    return tuple(sorted(names[user_id] for user_id in names.keys() - calls.seated_in(group_id)))


def _answers_to(rematch: Lobby) -> tuple[RematchAnswer, ...]:
    seats = list(Seat.objects.filter(game__lobby__rematch=rematch).select_related("user"))
    removed = set(removals_from(rematch).values_list("user", flat=True))
    joined = set(people_at(rematch).values_list("user", flat=True))
    return tuple(
        RematchAnswer(
            seat.user_id,
            name,
            "accepted" if seat.user_id in joined else "declined" if seat.declined_rematch else "deciding",
        )
        for seat, name in zip(seats, names_of(seats), strict=True)
        if seat.user_id and seat.user_id not in removed
    )
