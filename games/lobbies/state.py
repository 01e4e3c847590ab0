"""A lobby as it stands at one revision, read in a fixed number of queries."""

from dataclasses import dataclass

from django.db.models import QuerySet

from accounts.models import Block
from games.models import ChatMessage, Lobby, Member, Seat

CHAT_SHOWN = 40


@dataclass(frozen=True, slots=True)
class LobbyState:
    lobby: Lobby
    members: tuple[Member, ...]  # empty once the game has started
    chat: tuple[ChatMessage, ...]  # oldest first
    blocks: frozenset[tuple[int, int]]  # (reader, author), among those in the chat

    def member(self, user_id: int | None) -> Member | None:
        return next((m for m in self.members if user_id is not None and m.user_id == user_id), None)


def load_lobby_state(lobby: Lobby) -> LobbyState:
    is_open = lobby.status == Lobby.Status.OPEN
    members = tuple(Member.objects.filter(lobby=lobby).select_related("user")) if is_open else ()
    latest = ChatMessage.objects.filter(lobby=lobby, hidden=False).select_related("author").order_by("-pk")
    chat = tuple(latest[:CHAT_SHOWN])[::-1]
    blocks: frozenset[tuple[int, int]] = frozenset()
    if chat:
        readers = people_at(lobby)
        between = Block.objects.filter(
            blocker__in=readers.values("user"), blocked__in={m.author_id for m in chat}
        )
        blocks = frozenset(between.values_list("blocker", "blocked"))
    return LobbyState(lobby, members, chat, blocks)


def find_lobby(**lookup: object) -> Lobby:
    """Raises ``Lobby.DoesNotExist``."""
    return Lobby.objects.select_related("host", "rematch").get(**lookup)


def people_at(lobby: Lobby) -> QuerySet[Member] | QuerySet[Seat]:
    if lobby.status == Lobby.Status.OPEN:
        return Member.objects.filter(lobby=lobby)
    return Seat.objects.filter(game_id=lobby.pk)
