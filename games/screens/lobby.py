"""The regions that come from a lobby: its seats before the game, its chat and rematch throughout."""

from typing import NamedTuple

from games import access
from games.access import Viewer
from games.engine.proof import digest
from games.engine.state import MIN_PLAYERS
from games.lobbies.rematch import rematch_deal
from games.lobbies.state import LobbyState
from games.models import Lobby
from games.play.table import Table
from games.results import ratings

from .region import Region, Regions, region


class MemberRow(NamedTuple):
    id: int
    name: str
    bot: str  # its level
    is_host: bool
    is_me: bool


class ChatLine(NamedTuple):
    id: int
    author: str
    text: str
    phrase: str
    is_mine: bool


def phase(viewer: Viewer, lobby_state: LobbyState, table: Table | None) -> Region:
    """Which page the viewer should be on. The page reloads when this changes."""
    if table:
        name = f"game-{table.seat_of(viewer.user_id)}" if access.may_watch(viewer, table) else "private"
    else:
        name = f"{lobby_state.lobby.status}-{bool(lobby_state.member(viewer.user_id))}"
    return region("phase", name=name)


def lobby_regions(viewer: Viewer, lobby_state: LobbyState, table: Table | None) -> Regions:
    lobby = lobby_state.lobby
    regions = {}
    if not table and lobby.status == Lobby.Status.OPEN:
        regions["lobby"] = _waiting_room(viewer, lobby_state)
    if access.has_place(viewer.user_id, lobby_state, table):
        regions["messages"] = _chat(viewer, lobby_state)
        if table:
            offer = lobby.rematch if lobby.rematch and lobby.rematch.status != Lobby.Status.CLOSED else None
            deal = rematch_deal(lobby) if table.against_bots_alone else None
            regions["rematch"] = region("rematch", slug=lobby.slug, offered=bool(offer), deal=deal)
    return regions


def _waiting_room(viewer: Viewer, lobby_state: LobbyState) -> Region:
    lobby, members = lobby_state.lobby, lobby_state.members
    me = lobby_state.member(viewer.user_id)
    return region(
        "lobby",
        slug=lobby.slug,
        members=tuple(
            MemberRow(m.pk, str(m), m.bot, is_host=access.is_host(m.user_id, lobby), is_me=m == me)
            for m in members
        ),
        free=range(lobby.size - len(members)),
        missing=max(0, MIN_PLAYERS - len(members)),
        hosting=bool(me) and access.is_host(viewer.user_id, lobby),
        seated=bool(me),
        rated=ratings.would_be_rated(lobby, [member.user for member in members]),
        could_be_rated=ratings.has_rated_options(lobby),
        hash=digest(lobby.secret),
        contributed=bool(me and me.contribution),
    )


def _chat(viewer: Viewer, lobby_state: LobbyState) -> Region:
    lines = tuple(
        ChatLine(
            line.pk, line.author.username, line.text, line.phrase, is_mine=line.author_id == viewer.user_id
        )
        for line in lobby_state.chat
        if (viewer.user_id, line.author_id) not in lobby_state.blocks
    )
    return region("chat", lines=lines)
