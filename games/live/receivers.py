"""Everything that a server does with each kind of news. ``games/news.py`` defines the kinds."""

import time

from games.news import (
    ListingChanged,
    News,
    TableChanged,
    UserChanged,
    outbox,
)
from games.play import clocks, storage

from .hub import hub
from .listeners import listeners
from .relay import RedisRelay, relay
from .rooms import changed_users
from .ticker import ticker


async def keep_delivering_local_news() -> None:
    """News of this process's commits goes to the other processes, to the ticker and to its own sockets."""
    while True:
        news = await outbox.get()
        # A table that only this process shows need not go through Redis.
        if relay and not (isinstance(news, TableChanged) and relay.is_only_listener(news.game_id)):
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
    if isinstance(news, TableChanged) and news.table:
        for room in list(listeners.get(TableChanged(news.game_id), ())):
            await room.hear_move(news.table)
        return
    for room in listeners.get(news, ()):
        room.reload_soon()
    if isinstance(news, ListingChanged):
        hub.listing_changed_at = time.time()
    elif isinstance(news, UserChanged):
        changed_users.put_nowait(news.user_id)
