"""Work repeated over all open sockets. Each is a few batched queries, however many sockets are open."""

import asyncio
import time

from games.lobbies import presence

from .connection import Connection
from .hub import hub, take_all
from .pacing import in_slices
from .revisions import read_revisions
from .rooms import TableRoom
from .workers import query_workers, writing_workers

# Between runs, and so about the longest that lost news, or a logout, goes unnoticed.
CATCH_UP_SECONDS, IDENTITY_SECONDS = 1, 5
NEWS_ARRIVES_WITHIN = PRESENCE_SPREAD_OVER = 1


async def ping_connections() -> None:
    async for connections in in_slices(hub.all_connections(), 20, seconds=0.6):
        for connection in connections:
            await connection.keep_alive()


async def catch_up() -> None:
    """Make up for lost news: reload each table whose lobby or game has a newer revision in the database."""
    if rooms := {room.screen.slug: room for room in hub.rooms.values() if isinstance(room, TableRoom)}:
        revisions = await query_workers.run(read_revisions, list(rooms))
        await asyncio.sleep(NEWS_ARRIVES_WITHIN)  # or a busy site would reload for news that is on its way
        for slug, room in rooms.items():
            if room.is_behind(revisions.get(slug)):
                room.reload_soon()


async def refresh_screens() -> None:
    """Other screens change with time alone, or may have missed news, so each is read again now and then."""
    for room in list(hub.rooms.values()):
        if 0 < room.screen.refreshed_every <= time.monotonic() - room.read_at:
            room.reload_soon()
            async for connections in in_slices(list(room.connections), 100, seconds=1):
                await room.show_own_regions(connections)


async def check_identities() -> None:
    """Notice logouts and password changes, which publish no news."""
    async for connections in in_slices(hub.all_connections(), 200, seconds=1.5):
        await hub.check_identities(connections)


async def note_arrivals() -> None:
    """Store who has just opened their table, all at once, since after a restart everyone has."""
    await writing_workers.run(presence.mark_seen, await take_all(hub.arrivals))


async def note_newly_online() -> None:
    await writing_workers.run(presence.announce_online, await take_all(hub.newly_online))


async def note_presence() -> None:
    """Store who is online, and who has their table open. Each slice holds SQLite's one write lock briefly."""
    by_room = sorted(hub.all_connections(), key=lambda connection: id(connection.room))
    async for connections in in_slices(by_room, 100, seconds=PRESENCE_SPREAD_OVER):
        at_tables = {attended for one in connections if (attended := hub.attendance_of(one))}
        online = {one.identity.viewer.user_id or 0 for one in connections if _shows_presence(one)} - {0}
        if online or at_tables:
            await writing_workers.run(presence.mark_seen, at_tables, online)


def _shows_presence(connection: Connection) -> bool:
    """A hidden table keeps its seat, but must not stop its owner's pushes. An event's keeps their entry."""
    room = connection.room
    if connection.is_hidden and isinstance(room, TableRoom) and room.state:
        return room.state.lobby_state.lobby.tournament_id is not None
    return True
