"""Takes the news of every commit, and hands it to this process's rooms."""

import asyncio
from collections import defaultdict

from django.conf import settings

from games import news as broadcast
from games.lobbies.state import LobbyState
from games.play import storage
from games.play.table import Table
from games.screens.region import region

from .connection import RELOAD, Connection
from .identity import still_valid
from .relay import Relay
from .rooms import FrontPage, Room, TableRoom
from .workers import query_workers


class Hub:
    def __init__(self) -> None:
        self.front_page = FrontPage()
        self.rooms: dict[int, TableRoom] = {}
        self.connections_by_owner: dict[int | str, set[Connection]] = defaultdict(
            set
        )  # by user, or else by address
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
            storage.remember(news)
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
            await self.check_identities(
                list(self.connections_by_owner.get(await self._changed_users.get(), ()))
            )

    async def check_identities(self, connections: list[Connection]) -> None:
        if not (connections := [connection for connection in connections if connection.identity.session_key]):
            return
        valid = await query_workers.run(still_valid, {connection.identity for connection in connections})
        for connection in connections:
            if connection.identity in valid:
                await connection.show({"notices": region("notices", notices=valid[connection.identity])})
            else:
                await connection.close(RELOAD)

    def room_for(self, lobby_state: LobbyState, table: Table | None) -> TableRoom:
        if lobby_state.lobby.pk not in self.rooms:
            self.rooms[lobby_state.lobby.pk] = TableRoom(lobby_state, table)
        return self.rooms[lobby_state.lobby.pk]

    def enter(self, room: Room, owner: int | str, connection: Connection) -> None:
        room.connections.add(connection)
        self.connections_by_owner[owner].add(connection)

    def leave(self, room: Room, owner: int | str, connection: Connection) -> None:
        room.connections.discard(connection)
        self.connections_by_owner[owner].discard(connection)
        if not self.connections_by_owner[owner]:
            del self.connections_by_owner[owner]
        if isinstance(room, TableRoom) and not room.connections:
            del self.rooms[room.id]

    def all_connections(self) -> list[Connection]:
        return [
            connection for connections in self.connections_by_owner.values() for connection in connections
        ]

    def groups(self) -> set[str]:
        return {broadcast.site_group(), *map(broadcast.table_group, self.rooms)}


hub = Hub()
