"""All the regions at a table's address."""

from games import access
from games.access import Viewer
from games.lobbies.state import LobbyState
from games.play.table import Table

from .lobby import lobby_regions, phase
from .region import Regions
from .table import public_regions, seat_regions


def all_regions(viewer: Viewer, lobby_state: LobbyState, table: Table | None) -> Regions:
    """Everything this viewer may see at this address, for a page, a poll or a new socket."""
    regions = {"phase": phase(viewer, lobby_state, table), **lobby_regions(viewer, lobby_state, table)}
    if table and access.may_watch(viewer, table, lobby_state):
        regions |= public_regions(table)
        regions |= seat_regions(
            table, table.seat_of(viewer.user_id), access.address_shown_to(viewer, lobby_state.lobby)
        )
    return regions
