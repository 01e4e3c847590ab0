"""Carries news between processes through the Redis channel layer, on one channel a process."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings

from games import news
from games.play import snapshot

if settings.REDIS_URL:  # 7 MB, which a site without it has no use for
    from redis import RedisError

BACKLOG = 5000  # news waiting to be sent; more is dropped
PATIENCE = 1.0  # seconds allowed to each call to Redis
ECHO_EVERY, DEAF_AFTER = 1.0, 4.0
logger = logging.getLogger(__name__)


class RedisRelay:
    """Sends this process's news to the others, and receives theirs.

    The process has one channel, which joins the site's group and the group of each table that someone here
    has open. A changed table travels whole, so that the receiver need not query for it. No failure of Redis
    reaches a caller: the news is lost, and ``periodic.catch_up`` makes up for it.

    The shipped proxy sends a table's sockets to one process, and then its moves need not travel at all. To
    find out, a process says hello to each group that it joins. Any other process in the group answers, and
    both then know that they share it.
    """

    def __init__(self) -> None:
        self._layer: Any = get_channel_layer()
        self._origin = secrets.token_hex(8)  # marks our own messages, which a group also sends back to us
        self._channel = ""  # empty while Redis is away
        self._groups: set[str] = set()
        self._alone_in: set[str] = set()  # groups in which our hello came back, and no other process spoke
        self._shared: set[str] = set()
        self._outgoing: asyncio.Queue[news.News] = asyncio.Queue(BACKLOG)
        self._incoming: asyncio.Queue[news.News] = asyncio.Queue()
        self._echoed = asyncio.Event()
        self._redis_is_away = False

    def send(self, item: news.News) -> None:
        with suppress(asyncio.QueueFull):
            self._outgoing.put_nowait(item)

    async def receive(self) -> news.News:
        return await self._incoming.get()

    async def subscribe(self, group: str) -> bool:
        """Join a group. Returns False if Redis is away."""
        groups = self._groups  # replaced, if the relay starts afresh meanwhile
        if group not in groups and self._channel and await self._try("group_add", group, self._channel):
            groups.add(group)
            await self._say_hello(group)
        return group in groups

    async def subscribe_only_to(self, wanted: Callable[[], set[str]]) -> None:
        """Leave the groups that are no longer wanted, and join any that were missed while Redis was away.

        ``wanted`` is asked again after each wait, since sockets come and go meanwhile.
        """
        for group in self._groups - wanted():
            if group not in wanted():
                for groups in (self._groups, self._alone_in, self._shared):
                    groups.discard(group)
                if not await self._try("group_discard", group, self._channel):
                    return
        for group in wanted() - self._groups:
            if not await self.subscribe(group):
                return
        for group in self._groups - self._alone_in - self._shared:  # its hello overtook the subscription
            await self._say_hello(group)

    def is_only_listener(self, lobby_id: int) -> bool:
        """Whether no other process is known to show this table."""
        group = news.table_group(lobby_id)
        return group in self._alone_in and group not in self._shared

    async def _say_hello(self, group: str, answering: bool = False) -> None:
        hello = {"type": "hello", "group": group, "answering": answering, "origin": self._origin}
        await self._try("group_send", group, hello)

    async def _hear_hello(self, hello: dict[str, Any]) -> None:
        if (group := hello["group"]) not in self._groups:
            return
        if hello["origin"] == self._origin:
            self._alone_in.add(group)
            return
        self._shared.add(group)
        if not hello["answering"]:
            await self._say_hello(group, answering=True)
        elif lobby_id := news.lobby_id_of(group):
            # That process may have kept its moves to itself until now.
            self._incoming.put_nowait(news.TableChanged(lobby_id))

    async def keep_sending(self) -> None:
        while True:
            group, message = _pack(await self._outgoing.get())
            if not await self._try("group_send", group, {**message, "origin": self._origin}):
                # By the time Redis is back, the other processes will have read all this from the database.
                await asyncio.sleep(PATIENCE)
                while not self._outgoing.empty():
                    self._outgoing.get_nowait()

    async def keep_listening(self) -> None:
        """Receive from Redis, for as long as that works.

        The layer cannot tell a quiet connection from a dead one, so this pings its own channel every second.
        After 4 s with no echo it resets the layer and returns, and the caller starts it again. Without the
        reset, the layer would log a traceback a second until Redis came back.
        """
        receiver = None
        if channel := await self._try("new_channel"):
            self._channel = channel
            receiver = asyncio.create_task(self._keep_receiving(channel))
            await self.subscribe(news.site_group())
            while await self._hears_itself():
                self._note_whether_away(False)
                await asyncio.sleep(ECHO_EVERY)
        self._note_whether_away(True)
        self._channel, self._groups, self._alone_in, self._shared = "", set(), set(), set()
        await self._try("flush")
        if receiver:
            receiver.cancel()  # after the flush, or it would try to unsubscribe

    async def _keep_receiving(self, channel: str) -> None:
        while True:
            message = await self._layer.receive(channel)
            if message["type"] == "echo":
                self._echoed.set()
            elif message["type"] == "hello":
                await self._hear_hello(message)
            elif message.get("origin") != self._origin:
                self._incoming.put_nowait(_unpack(message))

    async def _hears_itself(self) -> bool:
        """Send an echo to our own channel, and say whether it came back in time."""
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
        """Call a method of the layer. Returns its answer, or True if it has none, or None on failure."""
        try:
            async with asyncio.timeout(PATIENCE):
                return await getattr(self._layer, method)(*args) or True
        except (RedisError, OSError):
            return None
        except Exception:
            logger.exception("The channel layer failed at %s", method)
            return None


def _pack(item: news.News) -> tuple[str, dict[str, Any]]:
    group, message = news.as_message(item)
    if isinstance(item, news.TableChanged) and item.table:
        message["table"] = snapshot.dump_whole(item.table)
    return group, message


def _unpack(message: dict[str, Any]) -> news.News:
    if "table" in message:
        return news.TableChanged(message["id"], snapshot.load_whole(message["table"]))
    return news.from_message(message)


relay = RedisRelay() if settings.REDIS_URL else None
