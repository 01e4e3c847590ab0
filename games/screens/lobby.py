"""The regions that come from a lobby: its seats before the game, its chat and rematch throughout."""

from collections import Counter
from math import ceil
from typing import Literal, NamedTuple
from zlib import crc32

from django.utils import timezone

from accounts.person_keys import person_key
from games import access
from games.access import Viewer
from games.engine.proof import digest
from games.engine.state import MIN_PLAYERS
from games.lobbies.membership import has_room
from games.lobbies.start import split
from games.lobbies.state import LobbyState
from games.models import Lobby
from games.models.game import names_of
from games.narration.duration import estimated_minutes
from games.play.table import Table

from .gathering import gathering_at_table
from .heat_clock import clock_at_table
from .region import Region, Regions, region
from .result import event_url, rematch_region
from .running_score import score_regions
from .summaries import LobbySummary


class MemberRow(NamedTuple):
    id: int
    key: str  # a program has its owner's, and a built-in bot has none
    name: str
    bot: str  # its level
    is_host: bool
    is_me: bool
    is_away: bool
    is_on_call: bool
    shares_a_device: bool
    marked_guest: bool  # among strangers, a guest must not pass for the account of that name


class RemovedRow(NamedTuple):
    key: str
    name: str


class ChatLine(NamedTuple):
    id: int
    author_key: str
    author: str
    marked_guest: bool
    text: str
    phrase: str
    is_mine: bool


def phase(viewer: Viewer, lobby_state: LobbyState, table: Table | None) -> Region:
    """Which page the viewer should be on. The page reloads when this changes."""
    lobby = lobby_state.lobby
    if not (
        access.may_watch(viewer, table, lobby_state) if table else access.may_see_lobby(viewer, lobby_state)
    ):
        return region("phase", name="private")
    if viewer.display_id:
        name = f"{lobby.pk}-{lobby.status}"
    elif table:
        name = f"game-{table.seat_of(viewer.user_id)}"
    else:
        name = f"{lobby.status}-{standing_in_lobby(viewer, lobby_state)}-{lobby.phrases_only}"
        if access.is_host(viewer.user_id, lobby):  # whose page holds the form of its options
            name += f"-{lobby.size}"
    # The page's title and its feed hold names, and lie outside its regions.
    names = [
        lobby.title,
        str(lobby.host or ""),
        *(player.name for player in (table.players if table else ())),
    ]
    return region("phase", name=name).filled(names=crc32("\n".join(names).encode()))


def standing_in_lobby(
    viewer: Viewer, lobby_state: LobbyState
) -> Literal["seated", "removed", "full", "invited"]:
    if lobby_state.member(viewer.user_id):
        return "seated"
    if any(user.pk == viewer.user_id for user in lobby_state.removed):
        return "removed"
    return "invited" if has_room(lobby_state.lobby, lobby_state.members) else "full"


def lobby_regions(viewer: Viewer, lobby_state: LobbyState, table: Table | None) -> Regions:
    lobby = lobby_state.lobby
    regions: Regions = {}
    if table:
        if access.may_watch(viewer, table, lobby_state):
            regions |= score_regions(viewer, lobby_state, table)
            if lobby.tournament:
                regions["heat"] = clock_at_table(lobby, table.is_over, event_url(viewer, lobby_state))
                regions["rematch"] = rematch_region(viewer, lobby_state, table)
    elif viewer.display_id:
        regions |= gathering_at_table(lobby_state)
    elif lobby.status == Lobby.Status.OPEN and access.may_see_lobby(viewer, lobby_state):
        regions["heading"] = _heading(viewer, lobby_state)
        bots = sum(bool(member.bot) for member in lobby_state.members)
        minutes = estimated_minutes(lobby.house_rules, lobby.size, bots)
        regions["options_line"] = region("options_line", lobby=LobbySummary.of(lobby), minutes=minutes)
        regions["table_rules"] = region("table_rules", rules=lobby.house_rules)
        regions["lobby"] = _waiting_room(viewer, lobby_state)
    if access.has_place(viewer.user_id, lobby_state, table):
        regions["messages"] = _chat(viewer, lobby_state, table)
        if table:
            regions["rematch"] = rematch_region(viewer, lobby_state, table)
    return regions


def _heading(viewer: Viewer, lobby_state: LobbyState) -> Region:
    lobby = lobby_state.lobby
    author = lobby.title_author or lobby.host
    may_report = lobby.title and viewer.user_id not in (None, author and author.pk)
    return region(
        "heading",
        lobby=LobbySummary.of(lobby),
        hosting=access.is_host(viewer.user_id, lobby),
        last_change=lobby.last_change,
        title_by=person_key(author) if author and may_report else None,
    )


def _waiting_room(viewer: Viewer, lobby_state: LobbyState) -> Region:
    lobby, members = lobby_state.lobby, lobby_state.members
    me = lobby_state.member(viewer.user_id)
    hosting = bool(me) and access.is_host(viewer.user_id, lobby)
    devices = Counter(member.shared_device for member in members)
    by_position = {
        member.position: MemberRow(
            id=member.pk,
            key=person_key(person)
            if (person := member.program.owner if member.program else member.user)
            else "",
            name=name,
            bot=member.bot,
            is_host=access.is_host(member.user_id, lobby),
            is_me=member == me,
            is_away=member.away,
            is_on_call=member.away and member.on_call_until is not None,
            shares_a_device=bool(member.shared_device) and devices[member.shared_device] > 1,
            marked_guest=bool(lobby.public and member.user and member.user.is_guest),
        )
        for member, name in zip(members, names_of(members), strict=True)
    }
    my_name = by_position[me.position].name if me else ""
    missing = max(0, MIN_PLAYERS - len(members))
    seconds_left = (lobby.starts_at - timezone.now()).total_seconds() if lobby.starts_at else None
    return region(
        "lobby",
        slug=lobby.slug,
        rows=_rows(by_position, lobby.size),
        expected=lobby_state.expected,
        tables=tuple(map(len, split(members))),
        is_alone=lobby.public
        and bool(me)
        and not any(one.user_id and one != me and not one.away for one in members),
        has_free_seat=len(members) < lobby.size,
        bots=sum(bool(member.bot) for member in members),
        missing=missing,
        # Whoever starts in the host's place keeps the host's seats, which latecomers can then take over.
        fills_every_seat=missing > 1 or bool(missing and not hosting and not lobby.public),
        removed=tuple(RemovedRow(person_key(user), str(user)) for user in lobby_state.removed if hosting),
        awaited=tuple(one for one in lobby_state.rematch_answers if one.answer != "accepted"),
        logged_in=viewer.user_id is not None,
        seated=bool(me),
        hosting=hosting,
        may_start=bool(me) and access.may_start(viewer.user_id, lobby),
        countdown=None if seconds_left is None else max(1, ceil(seconds_left)),
        rating_verdict=lobby_state.prospect.verdict if lobby.public else "",
        numbered_as=my_name if me and me.user and my_name != me.user.display_name else "",
        left_out=viewer.user_id in lobby_state.prospect.left_out,
        hash=digest(lobby.secret),
        contributed=bool(me and me.contribution),
    )


def _rows(by_position: dict[int, MemberRow], size: int) -> tuple[MemberRow | None, ...]:
    """None is a free seat. A group's lobby can hold more people than seats."""
    free = [position for position in range(size) if position not in by_position][
        : max(0, size - len(by_position))
    ]
    return tuple(by_position.get(position) for position in sorted([*by_position, *free]))


def _chat(viewer: Viewer, lobby_state: LobbyState, table: Table | None) -> Region:
    members = lobby_state.members
    names = {member.user_id: name for member, name in zip(members, names_of(members), strict=True)}
    names |= {player.user_id: player.name for player in table.players} if table else {}
    lines = tuple(
        ChatLine(
            id=line.pk,
            author_key=person_key(line.author),
            author=names.get(line.author_id, line.author.display_name),
            marked_guest=lobby_state.lobby.public and line.author.is_guest,
            text=line.text,
            phrase=line.phrase,
            is_mine=line.author_id == viewer.user_id,
        )
        for line in lobby_state.chat
        if (viewer.user_id, line.author_id) not in lobby_state.blocks
    )
    return region("chat", lines=lines)
