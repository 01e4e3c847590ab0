"""The sockets of one process that show the same screen, and its latest state."""

import asyncio
import logging
import time
from typing import Any

from games.errors import OUTAGE, LockedOut, RequestError
from games.play.table import Table
from games.screens.room import TableScreen, TableState
from games.screens.screen import Screen, phase

from .connection import Connection
from .listeners import Listener
from .pacing import in_slices
from .revisions import Revisions, revisions
from .workers import query_workers

logger = logging.getLogger(__name__)

changed_users: asyncio.Queue[int] = asyncio.Queue()  # whose sessions, notices and own regions to read again


class Room(Listener):
    """Reads its screen once for all its connections, whenever news says that it has changed."""

    seconds_between_reloads = 0.4  # a screen may hear of every move at many tables

    def __init__(self, screen: Screen[Any]) -> None:
        super().__init__()
        self.screen = screen
        self.state: Any = None  # until it is first read
        self.connections: set[Connection] = set()
        self.read_at = time.monotonic()
        self._newcomers: set[Connection] = set()
        self._stale = False
        self._reloading: asyncio.Task[None] | None = None

    async def welcome(self, connection: Connection) -> None:
        """Bring a connection up to date from a new reading, as the kept one may be older than its page."""
        self._newcomers.add(connection)
        self.reload_soon()

    def reload_soon(self) -> None:
        """Reload in the background. Calls that come during a reload share one more after it."""
        self._stale = True
        if not self._reloading or self._reloading.done():
            self._reloading = asyncio.create_task(self._reload_while_stale())

    async def hear_move(self, table: Table) -> None:
        if not (self.state and (moved := self.screen.after_move(self.state, table))):
            return self.reload_soon()
        self.state, changes_for = moved
        for connection in list(self.connections):
            if connection.room is self and connection not in self._newcomers:
                await connection.show(changes_for(connection.identity.viewer))
        return None

    async def redraw(self, connection: Connection) -> None:
        if connection.room is not self:  # it has moved on while others were being sent theirs
            return
        try:
            regions = self.screen.regions(self.state, connection.identity.viewer)
        except RequestError:
            regions = phase("refused")
        await connection.show(regions)

    async def show_own_regions(self, connections: list[Connection]) -> None:
        if type(self.screen).own_regions is Screen.own_regions:  # most have none, and need no worker
            return
        if user_ids := {user_id for one in connections if (user_id := one.identity.viewer.user_id)}:
            own = await query_workers.run(self.screen.own_regions, user_ids)
            for connection in connections:
                if connection.room is self:
                    await connection.show(own.get(connection.identity.viewer.user_id or 0, {}))

    async def _reload_while_stale(self) -> None:
        while self._stale and self.connections:
            self._stale = False
            try:
                await self._reload()
            except (*OUTAGE, LockedOut):
                return  # the periodic check asks again
            except Exception:
                logger.exception("A room could not be reloaded")
            await asyncio.sleep(self.seconds_between_reloads)

    async def _reload(self) -> None:
        waiting, self.read_at = set(self._newcomers), time.monotonic()
        try:
            state = await query_workers.run(self.screen.load)
        except LockedOut:
            raise
        except RequestError:  # what it showed no longer exists
            self.state = None
            for connection in list(self.connections):
                if connection.room is self:
                    await connection.show(phase("refused"))
            return
        self._stale |= await self._keep(state)  # news of a new topic may have been missed meanwhile
        self._newcomers -= waiting
        async for connections in in_slices(list(self.connections - self._newcomers), 50, seconds=0.25):
            for connection in connections:
                await self.redraw(connection)
        for connection in waiting:
            _catch_up_with_owner(connection)

    async def _keep(self, state: Any) -> bool:
        """Returns whether the screen has gained a topic."""
        self.state = self.screen.newest(self.state, state) if self.state else state
        return await self.listen_to(set(self.screen.topics(self.state)) if self.connections else set())


class TableRoom(Room):
    """A table has revisions, so one shared query shows whether its room needs to read it again."""

    seconds_between_reloads = 0.0
    screen: TableScreen
    state: TableState | None

    def is_behind(self, stored: Revisions | None) -> bool:
        if not (stored and self.state):
            return True
        lobby_state, table = self.state
        return stored.lobby > lobby_state.lobby.revision or (stored.game or 0) > (
            table.revision if table else 0
        )

    async def welcome(self, connection: Connection) -> None:
        """It returns once the table is shown, so that the gate on connecting also bounds this work."""
        self._newcomers.add(connection)
        try:
            has_new_topics = False
            if not self.state or self.is_behind(await revisions.of(self.screen.slug)):
                has_new_topics = await self._keep(await query_workers.run(self.screen.load))
                for other in list(self.connections - self._newcomers):
                    await self.redraw(other)
        finally:
            self._newcomers.discard(connection)
        await self.redraw(connection)
        _catch_up_with_owner(connection)
        # News sent while it was loading found no room to go to.
        if has_new_topics and self.is_behind(await revisions.of(self.screen.slug)):
            self.reload_soon()


def _catch_up_with_owner(connection: Connection) -> None:
    """A notice may have come between the page and its socket."""
    if user_id := connection.identity.viewer.user_id:
        changed_users.put_nowait(user_id)
