"""Takes the news of every commit, and hands it to this process's rooms."""

import asyncio
from collections import defaultdict

from django.conf import settings

from games.gathering import Gathering
from games.screens.region import region
from games.services import broadcast, store
from games.table import Table

from .identity import still_valid
from .line import RELOAD, Line
from .relay import Relay
from .rooms import FrontPage, Room, TableRoom
from .workers import errands


class Hub:
    def __init__(self) -> None:
        self.front_page = FrontPage()
        self.rooms: dict[int, TableRoom] = {}
        self.lines_by_owner: dict[int | str, set[Line]] = defaultdict(set)  # by user, or else by address
        self.relay = Relay(self.receive) if settings.REDIS_URL else None
        self._inbox: asyncio.Queue[broadcast.News] = asyncio.Queue()
        self._changed_users: asyncio.Queue[int] = asyncio.Queue()

    def publish(self, news: broadcast.News) -> None:
        """News of a commit in this process: straight to its own sockets, and through Redis to the rest."""
        self._inbox.put_nowait(news)
        if self.relay:
            self.relay.send(news)

    def receive(self, news: broadcast.News) -> None:
        if isinstance(news, Table):
            store.remember(news)
        self._inbox.put_nowait(news)

    async def keep_delivering(self) -> None:
        while True:
            news = await self._inbox.get()
            if isinstance(news, Table):
                if room := self.rooms.get(news.id):
                    await room.show_table(news)
            elif news.kind == "listing":
                self.front_page.reload_soon()
            elif news.kind == "user":
                self._changed_users.put_nowait(news.id)
            elif room := self.rooms.get(news.id):
                room.reload_soon()

    async def keep_checking_changed_users(self) -> None:
        while True:
            await self.check_identities(list(self.lines_by_owner.get(await self._changed_users.get(), ())))

    async def check_identities(self, lines: list[Line]) -> None:
        if not (lines := [line for line in lines if line.identity.session_key]):
            return
        valid = await errands.run(still_valid, {line.identity for line in lines})
        for line in lines:
            if line.identity in valid:
                await line.show({"notices": region("notices", notices=valid[line.identity])})
            else:
                await line.close(RELOAD)

    def room_for(self, gathering: Gathering, table: Table | None) -> TableRoom:
        if gathering.lobby.pk not in self.rooms:
            self.rooms[gathering.lobby.pk] = TableRoom(gathering, table)
        return self.rooms[gathering.lobby.pk]

    def enter(self, room: Room, owner: int | str, line: Line) -> None:
        room.lines.add(line)
        self.lines_by_owner[owner].add(line)

    def leave(self, room: Room, owner: int | str, line: Line) -> None:
        room.lines.discard(line)
        self.lines_by_owner[owner].discard(line)
        if not self.lines_by_owner[owner]:
            del self.lines_by_owner[owner]
        if isinstance(room, TableRoom) and not room.lines:
            del self.rooms[room.id]

    def all_lines(self) -> list[Line]:
        return [line for lines in self.lines_by_owner.values() for line in lines]

    def groups(self) -> set[str]:
        return {broadcast.site_group(), *map(broadcast.table_group, self.rooms)}


hub = Hub()
