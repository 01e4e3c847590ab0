from games import access
from games.access import Viewer
from games.lobbies.state import LobbyState, find_lobby, load_lobby_state
from games.models import Lobby
from games.play import storage
from games.play.table import Table

from .lobby import lobby_regions, phase
from .region import Regions
from .table import public_regions, seat_regions


def load_room(**lookup: object) -> tuple[LobbyState, Table | None]:
    """Raises ``Lobby.DoesNotExist``."""
    lobby = find_lobby(**lookup)
    return load_lobby_state(lobby), storage.load(lobby.pk) if lobby.status == Lobby.Status.STARTED else None


def all_regions(viewer: Viewer, lobby_state: LobbyState, table: Table | None) -> Regions:
    """Everything this viewer may see at this address, for a page, a poll or a new socket."""
    regions = {"phase": phase(viewer, lobby_state, table), **lobby_regions(viewer, lobby_state, table)}
    if table and access.may_watch(viewer, table):
        regions |= seat_regions(table, table.seat_of(viewer.user_id), lobby_state.lobby.slug)
        regions |= public_regions(table)
    return regions
