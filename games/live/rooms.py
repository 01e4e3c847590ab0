"""The sockets of one process that look at the same thing, and the latest copy of it."""

import asyncio
import logging
from abc import ABC, abstractmethod
from typing import Any

from games import access
from games.gathering import Gathering
from games.screens.listing import listing_regions
from games.screens.lobby import lobby_regions, phase
from games.screens.region import Regions
from games.screens.room import all_regions, load_room
from games.screens.table import public_regions, seat_regions
from games.services.tables import OUTAGE
from games.table import Table

from .line import Line
from .pacing import in_slices
from .workers import errands

logger = logging.getLogger(__name__)


class Room(ABC):
    seconds_between_reloads = 0.0

    def __init__(self) -> None:
        self.lines: set[Line] = set()
        self._stale = False
        self._reloading: asyncio.Task[Any] | None = None

    @abstractmethod
    async def reload(self) -> None:
        """Read the database, and show every line what has changed."""

    @abstractmethod
    async def redraw(self, line: Line) -> None: ...

    def reload_soon(self) -> None:
        """Any number of calls during one reload cost one more."""
        self._stale = True
        if not self._reloading or self._reloading.done():
            self._reloading = asyncio.create_task(self._reload_while_stale())

    async def _reload_while_stale(self) -> None:
        while self._stale:
            self._stale = False
            try:
                await self.reload()
            except OUTAGE:
                return  # the periodic check asks again
            except Exception:
                logger.exception("A room could not be reloaded")
            await asyncio.sleep(self.seconds_between_reloads)


class FrontPage(Room):
    seconds_between_reloads = 0.5

    async def reload(self) -> None:
        if self.lines:
            regions = await errands.run(listing_regions)
            async for lines in in_slices(list(self.lines), 10, seconds=0.5):
                for line in lines:
                    await line.show(regions)

    async def redraw(self, line: Line) -> None:
        self.reload_soon()  # a kept list could be older than the page


class TableRoom(Room):
    def __init__(self, gathering: Gathering, table: Table | None) -> None:
        super().__init__()
        self.id = gathering.lobby.pk
        self.gathering, self.table = gathering, table

    @property
    def revisions(self) -> tuple[int, int | None]:
        return self.gathering.lobby.revision, self.table.revision if self.table else None

    def has_place_for(self, user_id: int | None) -> bool:
        return access.may_read_chat(access.Viewer(user_id), self.gathering, self.table)

    async def reload(self) -> None:
        await self.update(*await errands.run(lambda: load_room(pk=self.id)))

    async def update(self, gathering: Gathering, table: Table | None) -> None:
        if table:
            await self.show_table(table)
        if gathering.lobby.revision > self.gathering.lobby.revision:
            self.gathering = gathering
            for line in list(self.lines):
                viewer = line.identity.viewer
                regions = lobby_regions(viewer, gathering, self.table)
                await line.show({"phase": phase(viewer, gathering, self.table), **regions})

    async def redraw(self, line: Line) -> None:
        await line.show(all_regions(line.identity.viewer, self.gathering, self.table))

    async def show_table(self, table: Table) -> None:
        """A table is whole in itself, so one that skips revisions is as good as any."""
        previous = self.table
        if previous and previous.revision >= table.revision:
            return
        self.table = table
        public = public_regions(table, previous)
        by_seat: dict[int | None, Regions] = {}  # spectators all share one
        for line in list(self.lines):
            viewer = line.identity.viewer
            regions = {"phase": phase(viewer, self.gathering, table)}
            if access.may_watch(viewer, table):
                seat = table.seat_of(viewer.user_id)
                if seat not in by_seat:
                    by_seat[seat] = seat_regions(table, seat, self.gathering.lobby.slug, previous) | public
                regions |= by_seat[seat]
            await line.show(regions)
