from games import access
from games.access import Viewer
from games.gathering import Gathering, find_lobby, load_gathering
from games.models import Lobby
from games.services import store
from games.table import Table

from .lobby import lobby_regions, phase
from .region import Regions
from .table import public_regions, seat_regions


def load_room(**lookup: object) -> tuple[Gathering, Table | None]:
    """Raises ``Lobby.DoesNotExist``."""
    lobby = find_lobby(**lookup)
    return load_gathering(lobby), store.load(lobby.pk) if lobby.status == Lobby.Status.STARTED else None


def all_regions(viewer: Viewer, gathering: Gathering, table: Table | None) -> Regions:
    """Everything this viewer may see at this address, for a page, a poll or a new socket."""
    regions = {"phase": phase(viewer, gathering, table), **lobby_regions(viewer, gathering, table)}
    if table and access.may_watch(viewer, table):
        regions |= seat_regions(table, table.seat_of(viewer.user_id), gathering.lobby.slug)
        regions |= public_regions(table)
    return regions
