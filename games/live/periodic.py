"""Work repeated over all open sockets. Each is a few batched queries, however many sockets are open."""

import time

from django.conf import settings

from games.lobbies import housekeeping, presence
from games.models import Lobby

from .hub import hub
from .pacing import in_slices
from .ticker import ticker
from .workers import query_workers

# Between runs, and so the longest that lost news, or a logout, goes unnoticed.
CATCH_UP_SECONDS, IDENTITY_SECONDS, FRONT_PAGE_SECONDS = 2, 5, 10
PRESENCE_SECONDS = 10


async def ping_connections() -> None:
    async for connections in in_slices(hub.all_connections(), 20, seconds=0.6):
        for connection in connections:
            await connection.keep_alive()


async def catch_up() -> None:
    """Make up for lost news: reload each room whose lobby or game has a newer revision in the database."""
    if not hub.rooms:
        return
    stored = Lobby.objects.filter(pk__in=list(hub.rooms)).values_list("pk", "revision", "game__revision")
    for lobby_id, lobby_revision, game_revision in await query_workers.run(list, stored):
        if room := hub.rooms.get(lobby_id):
            lobby_shown, game_shown = room.revisions
            if lobby_revision > lobby_shown or (game_revision or 0) > (game_shown or 0):
                room.reload_soon()


async def check_identities() -> None:
    """Notice logouts and password changes, which publish no news."""
    async for connections in in_slices(hub.all_connections(), 200, seconds=1.5):
        await hub.check_identities(connections)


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


async def notice_absences() -> None:
    """After a start or an outage, pages get time to reconnect before anyone is taken for away."""
    if ticker.is_healthy and time.monotonic() - ticker.clocks_restarted > settings.AWAY_AFTER:
        await query_workers.run(presence.mark_players_away)
        await query_workers.run(housekeeping.review_open_lobbies)


async def refresh_front_page() -> None:
    """Lobbies leave the list just by going quiet, and news of someone's own tables may have been lost."""
    hub.front_page.reload_soon()
    async for connections in in_slices(list(hub.front_page.connections), 100, seconds=2):
        await hub.front_page.show_own_tables(connections)
