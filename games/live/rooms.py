"""The sockets of one process that look at the same thing, and the latest copy of it."""

import asyncio
import logging
from abc import ABC, abstractmethod
from typing import Any

from games import access
from games.errors import OUTAGE, LockedOut
from games.lobbies.listing import load_listing, load_own_tables
from games.lobbies.state import LobbyState, load_lobby_and_table
from games.play.table import Table
from games.screens.listing import listing_regions, own_table_regions
from games.screens.lobby import lobby_regions, phase
from games.screens.region import Regions
from games.screens.room import all_regions
from games.screens.table import public_regions, seat_regions

from .connection import Connection
from .pacing import in_slices
from .revisions import Revisions
from .workers import query_workers

logger = logging.getLogger(__name__)


class Room(ABC):
    """Connections that look at the same thing. It reads that thing once for them all."""

    seconds_between_reloads = 0.0

    def __init__(self) -> None:
        self.connections: set[Connection] = set()
        self._stale = False
        self._reloading: asyncio.Task[Any] | None = None

    @abstractmethod
    async def reload(self) -> None:
        """Read the database, and show every connection what has changed."""

    @abstractmethod
    async def redraw(self, connection: Connection) -> None:
        """Bring one connection up to date."""

    def reload_soon(self) -> None:
        """Reload in the background. Calls that come during a reload share one more after it."""
        self._stale = True
        if not self._reloading or self._reloading.done():
            self._reloading = asyncio.create_task(self._reload_while_stale())

    async def _reload_while_stale(self) -> None:
        while self._stale:
            self._stale = False
            try:
                await self.reload()
            except (*OUTAGE, LockedOut):
                return  # the periodic check asks again
            except Exception:
                logger.exception("A room could not be reloaded")
            await asyncio.sleep(self.seconds_between_reloads)


class FrontPage(Room):
    """Everyone who has the front page open. They see the public tables, and their own."""

    seconds_between_reloads = 0.5
    changed_at = 0.0  # when this process last heard that the list had changed

    async def reload(self) -> None:
        if self.connections:
            regions = listing_regions(await query_workers.run(load_listing))
            async for connections in in_slices(list(self.connections), 10, seconds=0.5):
                for connection in connections:
                    await connection.show(regions)

    async def redraw(self, connection: Connection) -> None:
        self.reload_soon()  # a kept list could be older than the page
        await self.show_own_tables([connection])

    async def show_own_tables(self, connections: list[Connection]) -> None:
        """Show each of these its user's games in progress."""
        if user_ids := {user_id for one in connections if (user_id := one.identity.viewer.user_id)}:
            tables = await query_workers.run(load_own_tables, user_ids)
            for connection in connections:
                if user_id := connection.identity.viewer.user_id:
                    await connection.show(own_table_regions(tables[user_id]))


class TableRoom(Room):
    """The players and spectators of one lobby and its game, with the newest copy of each."""

    def __init__(self, lobby_state: LobbyState, table: Table | None) -> None:
        super().__init__()
        self.id = lobby_state.lobby.pk
        self.lobby_state, self.table = lobby_state, table

    def is_behind(self, stored: Revisions) -> bool:
        return stored.lobby > self.lobby_state.lobby.revision or (stored.game or 0) > (
            self.table.revision if self.table else 0
        )

    def has_place_for(self, user_id: int | None) -> bool:
        return access.has_place(user_id, self.lobby_state, self.table)

    async def reload(self) -> None:
        await self.update(*await query_workers.run(lambda: load_lobby_and_table(pk=self.id)))

    async def update(self, lobby_state: LobbyState, table: Table | None) -> None:
        """Show everyone the lobby and the table, each only if it is newer than the room's copy."""
        if table:
            await self.show_table(table)
        if lobby_state.lobby.revision > self.lobby_state.lobby.revision:
            self.lobby_state = lobby_state
            for connection in list(self.connections):
                viewer = connection.identity.viewer
                regions = lobby_regions(viewer, lobby_state, self.table)
                await connection.show({"phase": phase(viewer, lobby_state, self.table), **regions})

    async def redraw(self, connection: Connection) -> None:
        await connection.show(all_regions(connection.identity.viewer, self.lobby_state, self.table))

    async def show_table(self, table: Table) -> None:
        """Send each connection what has changed for its seat, unless the room has a newer table.

        A table is complete in itself, so it does no harm if some revisions never arrived.
        """
        previous = self.table
        if previous and previous.revision >= table.revision:
            return
        self.table = table
        public = public_regions(table, previous)
        by_seat: dict[tuple[int | None, str], Regions] = {}  # spectators all share one, and so do TVs
        for connection in list(self.connections):
            viewer = connection.identity.viewer
            regions = {"phase": phase(viewer, self.lobby_state, table)}
            if access.may_watch(viewer, table, self.lobby_state):
                seat, slug = (
                    table.seat_of(viewer.user_id),
                    access.address_shown_to(viewer, self.lobby_state.lobby),
                )
                if (seat, slug) not in by_seat:
                    by_seat[seat, slug] = public | seat_regions(table, seat, slug, previous)
                regions |= by_seat[seat, slug]
                if table.is_over:  # what comes next depends on who won
                    regions |= lobby_regions(viewer, self.lobby_state, table)
            await connection.show(regions)
