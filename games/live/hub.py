"""The register of this process's open sockets."""

import asyncio
from collections import defaultdict

from games import news
from games.lobbies.state import LobbyState
from games.play.table import Table
from games.screens.region import region

from .connection import CloseCode, Connection
from .identity import still_valid
from .rooms import FrontPage, Room, TableRoom
from .tournament_room import TournamentRoom
from .workers import query_workers


class Hub:
    """Finds connections by the room that they look at, and by their owner.

    An owner is a user's id, or the network address of a visitor who is not logged in. A table has a room
    only while someone in this process is connected to it.
    """

    def __init__(self) -> None:
        self.front_page = FrontPage()
        self.rooms: dict[int, TableRoom] = {}  # by lobby id
        self.tournament_rooms: dict[int, TournamentRoom] = {}  # by its id
        self.connections_by_owner: dict[int | str, set[Connection]] = defaultdict(set)
        self._changed_users: asyncio.Queue[int] = asyncio.Queue()
        self.arrivals: asyncio.Queue[tuple[int, int]] = asyncio.Queue()  # (lobby, user), not yet stored

    def room_for(self, lobby_state: LobbyState, table: Table | None) -> TableRoom:
        """This lobby's room, made from these if it has none yet."""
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
        elif isinstance(room, TournamentRoom) and not room.connections:
            del self.tournament_rooms[room.id]

    def all_connections(self) -> list[Connection]:
        return [connection for owned in self.connections_by_owner.values() for connection in owned]

    def groups(self) -> set[str]:
        """The channel layer's groups whose news this process needs."""
        return {news.site_group(), *map(news.table_group, self.rooms)}

    async def take_arrivals(self) -> set[tuple[int, int]]:
        """Wait until a player has opened their table, and return all who have."""
        first = await self.arrivals.get()
        return {first, *(self.arrivals.get_nowait() for _waiting in range(self.arrivals.qsize()))}

    def check_user_soon(self, user_id: int) -> None:
        """Queue a look at a user's session, notices and tables, so that its queries hold up no other news."""
        self._changed_users.put_nowait(user_id)

    async def keep_checking_changed_users(self) -> None:
        while True:
            user_id = await self._changed_users.get()
            connections = list(self.connections_by_owner.get(user_id, ()))
            await self.check_identities(connections)
            await self.front_page.show_own_tables(
                [one for one in connections if one in self.front_page.connections]
            )

    async def check_identities(self, connections: list[Connection]) -> None:
        """Reload the pages of those who have logged out or been banned, and show the rest their notices."""
        if not (logged_in := [connection for connection in connections if connection.identity.session_key]):
            return
        notices = await query_workers.run(still_valid, {connection.identity for connection in logged_in})
        for connection in logged_in:
            if connection.identity in notices:
                await connection.show({"notices": region("notices", notices=notices[connection.identity])})
            else:
                await connection.close(CloseCode.RELOAD)


hub = Hub()
