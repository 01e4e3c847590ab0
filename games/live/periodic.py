"""Work repeated over all open sockets. Each is a few batched queries, however many sockets are open."""

import asyncio
import time

from django.conf import settings

from games.lobbies import housekeeping, presence
from games.tournaments import conductor

from .connection import CloseCode
from .hub import hub
from .identity import outdated_displays
from .pacing import in_slices
from .revisions import read_revisions
from .ticker import ticker
from .workers import query_workers

# Between runs, and so about the longest that lost news, or a logout, goes unnoticed.
CATCH_UP_SECONDS, IDENTITY_SECONDS, FRONT_PAGE_SECONDS = 1, 5, 10
NEWS_ARRIVES_WITHIN = 1
DISPLAY_SECONDS = 2


async def ping_connections() -> None:
    async for connections in in_slices(hub.all_connections(), 20, seconds=0.6):
        for connection in connections:
            await connection.keep_alive()


async def catch_up() -> None:
    """Make up for lost news: reload each room whose lobby or game has a newer revision in the database."""
    if rooms := {room.lobby_state.lobby.slug: room for room in hub.rooms.values()}:
        revisions = await query_workers.run(read_revisions, list(rooms))
        await asyncio.sleep(NEWS_ARRIVES_WITHIN)  # or a busy site would reload for news that is on its way
        for slug, stored in revisions.items():
            if rooms[slug].is_behind(stored):
                rooms[slug].reload_soon()


async def check_identities() -> None:
    """Notice logouts and password changes, which publish no news."""
    async for connections in in_slices(hub.all_connections(), 200, seconds=1.5):
        await hub.check_identities(connections)


async def check_displays() -> None:
    """Reload each TV that has been withdrawn, or whose group or table has moved on."""
    if displays := [one for one in hub.all_connections() if one.identity.viewer.display_id]:
        outdated = await query_workers.run(outdated_displays, {one.identity for one in displays})
        for connection in displays:
            if connection.identity in outdated:
                await connection.close(CloseCode.RELOAD)


async def note_arrivals() -> None:
    """Store who has just opened their table, all at once, since after a restart everyone has."""
    await query_workers.run(presence.mark_seen, await hub.take_arrivals())


async def note_presence() -> None:
    """Store who is online, and who has their table open."""
    at_tables = {
        (room.id, user_id)
        for room in hub.rooms.values()
        for connection in room.connections
        if connection.open and (user_id := connection.identity.viewer.user_id) and room.has_place_for(user_id)
    }
    if online := [owner for owner in hub.connections_by_owner if isinstance(owner, int)]:
        await query_workers.run(presence.mark_seen, at_tables, online)


async def advance_tournaments() -> None:
    await query_workers.run(conductor.advance_all, _pages_have_had_time_to_reconnect())


async def refresh_tournaments() -> None:
    """Moves publish no news of their event, and any other news may have been lost."""
    for room in hub.tournament_rooms.values():
        room.reload_soon()


async def notice_absences() -> None:
    if _pages_have_had_time_to_reconnect():
        await query_workers.run(presence.mark_players_away)
        await query_workers.run(housekeeping.review_open_lobbies)


async def sweep() -> None:
    if _pages_have_had_time_to_reconnect():
        await query_workers.run(housekeeping.sweep)


def _pages_have_had_time_to_reconnect() -> bool:
    """Just after a start, an outage or a jump of the clock, everyone seems to have been away."""
    return ticker.is_healthy and time.monotonic() - ticker.back_since > settings.AWAY_AFTER


async def refresh_front_page() -> None:
    """Lobbies leave the list just by going quiet, and news of someone's own tables may have been lost."""
    hub.front_page.reload_soon()
    async for connections in in_slices(list(hub.front_page.connections), 100, seconds=2):
        await hub.front_page.show_own_tables(connections)
