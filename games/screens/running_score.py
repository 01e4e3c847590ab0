"""The running score of a group's evening or a run of rematches, at the table and under its result."""

from typing import NamedTuple

from games.access import Viewer
from games.access.groups import may_adopt
from games.lobbies.state import LobbyState
from games.play.table import Table
from games.results.worth import Worth

from .looks import Look, looks_of
from .region import Regions, region


class ScoreRow(NamedTuple):
    name: str
    look: Look
    points: float
    gained: float  # in this game, once it is over
    is_me: bool
    unscored: str  # a ``Seat.Unscored``


def score_regions(viewer: Viewer, lobby_state: LobbyState, table: Table) -> Regions:
    lobby, rows = lobby_state.lobby, _rows(viewer, lobby_state, table)
    if not table.is_over:
        return {"score": region("score", rows=rows), "score_after": region("score_after")}
    is_member = viewer.user_id in lobby_state.group_members
    is_player = table.seat_of(viewer.user_id) is not None
    people = sum(not player.bot for player in table.players)
    after = region(
        "score_after",
        rows=rows,
        in_group=bool(lobby.group),
        group_name=lobby.group.name if lobby.group else "",
        group_url=lobby.group.get_absolute_url() if lobby.group and is_member else "",
        adoptable=lobby.slug
        if is_player and not lobby.is_rematch and may_adopt(lobby, table.kind, people)
        else "",
    )
    return {"score": region("score", rows=()), "score_after": after}


def _rows(viewer: Viewer, lobby_state: LobbyState, table: Table) -> tuple[ScoreRow, ...]:
    """Best first, and none until there is something to tell. A group keeps no score for bots."""
    earlier, in_group = lobby_state.earlier_points, bool(lobby_state.lobby.group_id)
    if earlier is None:
        return ()
    rows = []
    for seat, (player, look) in enumerate(zip(table.players, looks_of(table.players), strict=True)):
        if player.user_id or (player.bot and not in_group):
            gained, _won, unscored = table.worths[seat] if table.is_over else Worth()
            total = earlier.get(player.user_id or player.name, 0) + gained
            is_me = player.user_id is not None and player.user_id == viewer.user_id
            rows.append(ScoreRow(player.name, look, total, gained, is_me, unscored))
    has_news = any(row.points or (in_group and row.unscored) for row in rows)
    return tuple(sorted(rows, key=lambda row: -row.points)) if has_news else ()
