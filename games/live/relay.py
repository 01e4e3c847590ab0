"""Carries news between processes through the Redis channel layer, on one channel a process."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer
from redis import RedisError

from games import news as broadcast

BACKLOG, PATIENCE = 5000, 1.0
ECHO_EVERY, DEAF_AFTER = 1.0, 4.0
logger = logging.getLogger(__name__)


class Relay:
    def __init__(self, receive: Callable[[broadcast.News], None]) -> None:
        self._receive = receive
        self._layer: Any = get_channel_layer()
        self._origin = secrets.token_hex(8)
        self._channel = ""
        self._groups: set[str] = set()
        self._outbox: asyncio.Queue[broadcast.News] = asyncio.Queue(BACKLOG)
        self._echoed = asyncio.Event()
        self._redis_is_away = False

    def send(self, news: broadcast.News) -> None:
        with suppress(asyncio.QueueFull):
            self._outbox.put_nowait(news)

    async def subscribe(self, group: str) -> bool:
        groups = self._groups  # replaced, if the relay starts afresh meanwhile
        if group not in groups and self._channel and await self._try("group_add", group, self._channel):
            groups.add(group)
        return group in groups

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

    async def keep_listening(self) -> None:
        """Returns once it no longer hears itself, leaving the layer as new.

        The layer cannot tell a quiet connection from a dead one, and logs a traceback a second without one.
        """
        receiver = None
        if channel := await self._try("new_channel"):
            self._channel = channel
            receiver = asyncio.create_task(self._keep_receiving(channel))
            await self.subscribe(broadcast.site_group())
            while await self._hears_itself():
                self._note_whether_away(False)
                await asyncio.sleep(ECHO_EVERY)
        self._note_whether_away(True)
        self._channel, self._groups = "", set()
        await self._try("flush")
        if receiver:
            receiver.cancel()  # after the flush, or it would try to unsubscribe

    async def _keep_receiving(self, channel: str) -> None:
        while True:
            message = await self._layer.receive(channel)
            if message["type"] == "echo":
                self._echoed.set()
            elif message.get("origin") != self._origin and (news := broadcast.unpack(message)):
                self._receive(news)

    async def _hears_itself(self) -> bool:
        self._echoed.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(DEAF_AFTER):
                # More than once, since the first can overtake the subscription.
                while not self._echoed.is_set() and await self._try("send", self._channel, {"type": "echo"}):
                    with suppress(TimeoutError):
                        await asyncio.wait_for(self._echoed.wait(), ECHO_EVERY)
        return self._echoed.is_set()

    def _note_whether_away(self, away: bool) -> None:
        if away and not self._redis_is_away:
            logger.warning("Redis is not answering, so changes made by other processes will arrive late")
        elif self._redis_is_away and not away:
            logger.info("Redis is answering again")
        self._redis_is_away = away

    async def _try(self, method: str, *args: Any) -> Any:
        """The layer's answer, or True if it has none, or None if Redis is away."""
        try:
            async with asyncio.timeout(PATIENCE):
                return await getattr(self._layer, method)(*args) or True
        except (RedisError, OSError):
            return None
        except Exception:
            logger.exception("The channel layer failed at %s", method)
            return None
