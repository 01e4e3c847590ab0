"""The screen at a table's address: a lobby, and then its game."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from games import access
from games.access import Viewer
from games.errors import no_such_table
from games.lobbies.state import LobbyState, load_lobby_and_table
from games.models import Lobby
from games.news import LobbyChanged, News, TableChanged
from games.play.table import Table

from .lobby import lobby_regions, phase
from .poll_tags import PollTag
from .region import Regions
from .screen import Screen
from .table import public_regions, seat_regions


class TableState(NamedTuple):
    lobby_state: LobbyState
    table: Table | None  # None until the game starts


@dataclass(frozen=True)
class TableScreen(Screen[TableState]):
    slug: str

    refreshed_every = (
        0  # never: there are too many, so ``periodic.catch_up`` compares their revisions instead
    )

    def load(self) -> TableState:
        try:
            return TableState(*load_lobby_and_table(slug=self.slug))
        except Lobby.DoesNotExist:
            raise no_such_table() from None

    def topics(self, state: TableState) -> Iterable[News]:
        return LobbyChanged(state.lobby_state.lobby.pk), TableChanged(state.lobby_state.lobby.pk)

    def regions(self, state: TableState, viewer: Viewer) -> Regions:
        return all_regions(viewer, *state)

    def after_move(self, state: TableState, table: Table) -> tuple[TableState, Callable[[Viewer], Regions]]:
        """A table is complete in itself, so it does no harm if some revisions never arrived."""
        lobby_state, before = state
        if before and before.revision >= table.revision:
            return state, lambda _viewer: {}
        public, has_same_phase = public_regions(table, before), table.has_same_setup(before)
        by_seat: dict[tuple[int | None, str], Regions] = {}  # spectators all share one

        def changes_for(viewer: Viewer) -> Regions:
            regions = {} if has_same_phase else {"phase": phase(viewer, lobby_state, table)}
            if access.may_watch(viewer, table, lobby_state):
                seat, slug = table.seat_of(viewer.user_id), access.address_shown_to(viewer, lobby_state.lobby)
                if (seat, slug) not in by_seat:
                    by_seat[seat, slug] = public | seat_regions(table, seat, slug, before)
                regions |= by_seat[seat, slug]
                if table.is_over:  # what comes next depends on who won
                    regions |= lobby_regions(viewer, lobby_state, table)
            return regions

        return TableState(lobby_state, table), changes_for

    def newest(self, kept: TableState, read: TableState) -> TableState:
        return TableState(
            max(read.lobby_state, kept.lobby_state, key=lambda one: one.lobby.revision),
            max(read.table, kept.table, key=lambda table: table.revision if table else -1),
        )

    def attended_lobby(self, state: TableState, user_id: int) -> int | None:
        return state.lobby_state.lobby.pk if access.has_place(user_id, *state) else None

    def tells_of(self, state: TableState) -> Collection[str]:
        return [state.lobby_state.lobby.get_absolute_url()]

    def poll_tag(self, state: TableState, read_at: float) -> PollTag:
        return PollTag(read_at, state.lobby_state.lobby.revision, state.table.revision if state.table else 0)


def all_regions(viewer: Viewer, lobby_state: LobbyState, table: Table | None) -> Regions:
    """Everything this viewer may see at this address. For someone kept out, that is only the phase."""
    regions = {"phase": phase(viewer, lobby_state, table), **lobby_regions(viewer, lobby_state, table)}
    if table and access.may_watch(viewer, table, lobby_state):
        regions |= public_regions(table)
        regions |= seat_regions(
            table, table.seat_of(viewer.user_id), access.address_shown_to(viewer, lobby_state.lobby)
        )
    return regions
