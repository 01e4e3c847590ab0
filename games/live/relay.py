"""Carries news between processes through the Redis channel layer, on one channel a process."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer

from games.services import broadcast

BACKLOG, PATIENCE = 5000, 1.0
logger = logging.getLogger(__name__)


class Relay:
    def __init__(self, receive: Callable[[broadcast.News], None]) -> None:
        self._receive = receive
        self._layer: Any = get_channel_layer()
        self._origin = secrets.token_hex(8)
        self._channel = ""
        self._groups: set[str] = set()
        self._outbox: asyncio.Queue[broadcast.News] = asyncio.Queue(BACKLOG)

    def send(self, news: broadcast.News) -> None:
        with suppress(asyncio.QueueFull):
            self._outbox.put_nowait(news)

    async def subscribe(self, group: str) -> bool:
        if group not in self._groups and self._channel and await self._try("group_add", group, self._channel):
            self._groups.add(group)
        return group in self._groups

    async def subscribe_only_to(self, wanted: Callable[[], set[str]]) -> None:
        """Also makes up for subscriptions that failed while Redis was away."""
        for group in self._groups - wanted():
            if group not in wanted():
                self._groups.discard(group)
                if not await self._try("group_discard", group, self._channel):
                    return
        for group in wanted() - self._groups:
            if not await self.subscribe(group):
                return

    async def keep_sending(self) -> None:
        while True:
            group, message = broadcast.pack(await self._outbox.get())
            if not await self._try("group_send", group, {**message, "origin": self._origin}):
                # By the time Redis is back, the other processes will have read all this from the database.
                await asyncio.sleep(PATIENCE)
                while not self._outbox.empty():
                    self._outbox.get_nowait()

    async def keep_receiving(self) -> None:
        while not self._channel:
            if channel := await self._try("new_channel"):
                self._channel = channel
                await self.subscribe(broadcast.EVERY_PROCESS)
            else:
                await asyncio.sleep(PATIENCE)
        while True:
            message = await self._layer.receive(self._channel)
            if message.get("origin") != self._origin and (news := broadcast.unpack(message)):
                self._receive(news)

    async def _try(self, method: str, *args: Any) -> Any:
        """The layer's answer, or True if it has none, or None if Redis is away."""
        try:
            async with asyncio.timeout(PATIENCE):
                return await getattr(self._layer, method)(*args) or True
        except Exception as error:
            logger.warning("Redis is not answering, so other processes' tables will lag: %r", error)
            return None
