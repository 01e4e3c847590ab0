"""The register of this process's open sockets."""

import asyncio
from collections import defaultdict
from typing import Any, TypeVar

from games import news
from games.screens.room import TableScreen
from games.screens.screen import Screen, notices_region

from .connection import CloseCode, Connection
from .identity import still_valid
from .listeners import listeners
from .rooms import Room, TableRoom, changed_users
from .workers import query_workers

T = TypeVar("T")


class Hub:
    """Finds connections by the screen that they show, and by their owner.

    An owner is a user's id, or the network address of a visitor who is not logged in. A screen has a room
    only while someone in this process shows it.
    """

    def __init__(self) -> None:
        self.rooms: dict[Screen[Any], Room] = {}
        self.connections_by_owner: dict[int | str, set[Connection]] = defaultdict(set)
        self.listing_changed_at = 0.0  # when this process last heard that the public tables had changed
        self.arrivals: asyncio.Queue[tuple[int, int]] = asyncio.Queue()  # (lobby, user), not yet stored
        self.newly_online: asyncio.Queue[int] = asyncio.Queue()  # users whose first socket has opened

    def register(self, owner: int | str, connection: Connection) -> None:
        if isinstance(owner, int) and owner not in self.connections_by_owner:
            self.newly_online.put_nowait(owner)
        self.connections_by_owner[owner].add(connection)

    def unregister(self, owner: int | str, connection: Connection) -> None:
        self.leave_room(connection)
        self.connections_by_owner[owner].discard(connection)
        if not self.connections_by_owner[owner]:
            del self.connections_by_owner[owner]

    async def enter_room(self, screen: Screen[Any], connection: Connection) -> None:
        if screen not in self.rooms:
            self.rooms[screen] = (TableRoom if isinstance(screen, TableScreen) else Room)(screen)
        room = connection.room = self.rooms[screen]
        room.connections.add(connection)
        await room.welcome(connection)
        if attended := self.attendance_of(connection):
            self.arrivals.put_nowait(attended)

    def leave_room(self, connection: Connection) -> None:
        if room := connection.room:
            connection.forget_page()
            room.connections.discard(connection)
            if not room.connections:
                self.rooms.pop(room.screen).close()

    def attendance_of(self, connection: Connection) -> tuple[int, int] | None:
        """The lobby and the user, for someone who has their own table open."""
        room, user_id = connection.room, connection.identity.viewer.user_id
        lobby_id = room and room.state and user_id and room.screen.attended_lobby(room.state, user_id)
        return (lobby_id, user_id) if lobby_id and user_id and connection.open else None

    def all_connections(self) -> list[Connection]:
        return [connection for owned in self.connections_by_owner.values() for connection in owned]

    def groups(self) -> set[str]:
        """The channel layer's groups whose news this process needs."""
        return {news.site_group(), *(news.as_message(topic)[0] for topic in listeners)}

    async def keep_checking_changed_users(self) -> None:
        """Look at their sessions, notices and own regions here, so that the queries hold up no other news."""
        while True:
            owned = (self.connections_by_owner.get(user_id, ()) for user_id in await take_all(changed_users))
            connections = [connection for some in owned for connection in some]
            await self.check_identities(connections)
            for room in {connection.room for connection in connections if connection.room}:
                await room.show_own_regions([one for one in connections if one.room is room])

    async def check_identities(self, connections: list[Connection]) -> None:
        """Reload the pages of those who have logged out or been banned, and show the rest their notices."""
        if not (logged_in := [connection for connection in connections if connection.identity.session_key]):
            return
        notices = await query_workers.run(still_valid, {connection.identity for connection in logged_in})
        for connection in logged_in:
            if connection.identity not in notices:
                await connection.close(CloseCode.RELOAD)
            elif (room := connection.room) and room.state is not None and room.screen.shows_notices:
                shown = notices_region(notices[connection.identity], room.screen.tells_of(room.state))
                await connection.show({"notices": shown})


async def take_all(queue: asyncio.Queue[T]) -> set[T]:
    """Wait until the queue holds something, and empty it."""
    first = await queue.get()
    return {first, *(queue.get_nowait() for _waiting in range(queue.qsize()))}


hub = Hub()
