"""Everything that a server does with each kind of news. ``games/news.py`` defines the kinds."""

import time
from typing import assert_never

from games.news import (
    ListingChanged,
    LobbyChanged,
    News,
    TableChanged,
    TournamentChanged,
    UserChanged,
    outbox,
)
from games.play import clocks, storage
from games.play.table import Table

from .hub import hub
from .relay import RedisRelay, relay
from .ticker import ticker


async def keep_delivering_local_news() -> None:
    """News of this process's commits goes to the other processes, to the ticker and to its own sockets."""
    while True:
        news = await outbox.get()
        if relay:
            # A table that only this process shows need not go through Redis.
            is_ours_alone = (
                isinstance(news, TableChanged)
                and news.game_id in hub.rooms
                and relay.is_alone_at(news.game_id)
            )
            if not is_ours_alone:
                relay.send(news)
        if isinstance(news, TableChanged) and news.table:
            ticker.expect(clocks.due_at(news.table))
        await _show(news)


async def keep_delivering_remote_news(source: RedisRelay) -> None:
    """News of other processes' commits goes to the cache of tables and to this process's sockets."""
    while True:
        news = await source.receive()
        if isinstance(news, TableChanged) and news.table:
            storage.remember(news.table)
        await _show(news)


async def _show(news: News) -> None:
    match news:
        case TableChanged(table=Table() as table):
            if room := hub.rooms.get(table.id):
                await room.show_table(table)
        case TableChanged(game_id=room_id) | LobbyChanged(lobby_id=room_id):
            if room := hub.rooms.get(room_id):
                room.reload_soon()
        case ListingChanged():
            hub.front_page.changed_at = time.time()
            hub.front_page.reload_soon()
        case UserChanged():
            hub.check_user_soon(news.user_id)
        case TournamentChanged():
            if event_room := hub.tournament_rooms.get(news.tournament_id):
                event_room.reload_soon()
        case _:
            assert_never(news)
