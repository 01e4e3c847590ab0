"""What games/live/ relies on in Channels and channels-redis, or works around.

Much of it is undocumented, so pyproject.toml pins their minor versions. Run these before raising a pin.
"""

import asyncio
import threading
from contextlib import asynccontextmanager

import pytest
from asgiref.sync import async_to_sync
from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import AllowedHostsOriginValidator
from channels_redis.pubsub import RedisPubSubChannelLayer
from django.urls import path, re_path
from redis import Redis, RedisError

from tests.support.servers import PATIENCE

CONNECT = {"type": "websocket.connect"}
DISCONNECT = {"type": "websocket.disconnect", "code": 1000}


def frame(text):
    return {"type": "websocket.receive", "text": text}


async def visit(application, *frames, **scope):
    """Connect, send the frames and disconnect, as a server would. Returns all that the application sent."""
    incoming, sent = asyncio.Queue(), []
    for message in (CONNECT, *frames, DISCONNECT):
        incoming.put_nowait(message)

    async def send(message):
        sent.append(message)

    async with asyncio.timeout(PATIENCE):
        await application({"type": "websocket", "path": "/", **scope}, incoming.get, send)
    return sent


def texts(sent):
    return [message["text"] for message in sent if message["type"] == "websocket.send"]


class Consumer(AsyncWebsocketConsumer):
    channel_layer_alias = "none"
    disconnected = False

    async def disconnect(self, code):
        self.disconnected = True


@pytest.fixture(autouse=True)
def cleanups(monkeypatch):
    """Records the calls to Django's ``close_old_connections`` that Channels makes, by their thread."""
    threads = []
    monkeypatch.setattr("channels.db.close_old_connections", lambda: threads.append(threading.get_ident()))
    return threads


# Consumers


async def test_an_unknown_alias_gives_a_consumer_no_layer_and_no_channel():
    without, stock = Consumer(), AsyncWebsocketConsumer()
    await visit(without)
    await visit(stock)
    assert without.channel_layer is None
    assert not hasattr(without, "channel_name")
    assert stock.channel_layer is get_channel_layer()
    assert stock.channel_name


async def test_every_message_goes_through_dispatch():
    seen = []

    class Watching(Consumer):
        async def dispatch(self, message):
            seen.append(message)
            await super().dispatch(message)

    await visit(Watching(), frame("a"))
    assert seen == [CONNECT, frame("a"), DISCONNECT]


def test_a_handler_is_named_after_the_type_of_its_message():
    names = [get_handler_name(message) for message in (CONNECT, frame("a"), DISCONNECT)]
    assert names == ["websocket_connect", "websocket_receive", "websocket_disconnect"]
    assert all(hasattr(AsyncWebsocketConsumer, name) for name in names)


class OwnDispatch(Consumer):
    async def dispatch(self, message):
        await getattr(self, get_handler_name(message))(message)


class OwnDisconnect(Consumer):
    async def websocket_disconnect(self, message):
        raise StopConsumer


class OwnBoth(OwnDispatch, OwnDisconnect):
    pass


async def test_the_stock_dispatch_waits_for_the_database_thread_at_every_message(cleanups):
    await visit(OwnDisconnect(), frame("a"), frame("b"))
    assert len(cleanups) == 4
    assert threading.get_ident() not in cleanups


async def test_the_stock_disconnect_waits_for_the_database_thread(cleanups):
    await visit(OwnDispatch(), frame("a"), frame("b"))
    assert len(cleanups) == 1


async def test_nothing_else_waits_for_the_database_thread(cleanups):
    await visit(OwnBoth(), frame("a"), frame("b"))
    assert cleanups == []


async def test_database_calls_share_one_thread_and_check_the_connection_before_and_after(cleanups):
    threads = await asyncio.gather(*(database_sync_to_async(threading.get_ident)() for _ in range(5)))
    assert len(set(threads)) == 1
    assert len(cleanups) == 10


async def test_base_send_hands_a_message_to_the_server_unchanged():
    messages = [{"type": "websocket.send", "text": "a"}, {"type": "websocket.close", "code": 4401}]

    class Direct(Consumer):
        async def connect(self):
            for message in messages:
                await self.base_send(message)

    assert await visit(Direct()) == messages


async def test_an_error_in_sending_reaches_the_sender():
    class Direct(Consumer):
        async def connect(self):
            with pytest.raises(ConnectionError):
                await self.base_send({"type": "websocket.accept"})
            raise StopConsumer

    async def receive():
        return CONNECT

    async def send(message):
        raise ConnectionError

    await Direct()({"type": "websocket"}, receive, send)


async def test_closing_in_connect_refuses_the_socket():
    class Refusing(Consumer):
        async def connect(self):
            await self.close()

    assert await visit(Refusing()) == [{"type": "websocket.close"}]


async def test_frames_still_arrive_after_the_consumer_has_closed_the_socket():
    heard = []

    class Closing(Consumer):
        async def receive(self, text_data=None, bytes_data=None):
            heard.append(text_data)
            await self.close(4408)

    sent = await visit(Closing(), frame("a"), frame("b"))
    assert sent[1] == {"type": "websocket.close", "code": 4408}
    assert heard == ["a", "b"]


async def test_a_binary_frame_arrives_with_no_text():
    heard = []

    class Listening(Consumer):
        async def receive(self, text_data=None, bytes_data=None):
            heard.append((text_data, bytes_data))

    await visit(Listening(), {"type": "websocket.receive", "bytes": b"a"}, frame(""))
    assert heard == [(None, b"a"), ("", None)]


async def test_an_exception_skips_disconnect_and_leaves_through_call():
    class Broken(Consumer):
        async def receive(self, text_data=None, bytes_data=None):
            raise ZeroDivisionError

    quiet, broken = Broken(), Broken()
    await visit(quiet)
    with pytest.raises(ZeroDivisionError):
        await visit(broken, frame("a"))
    assert (quiet.disconnected, broken.disconnected) == (True, False)


async def test_stop_consumer_ends_a_consumer_quietly():
    class Stopping(Consumer):
        async def receive(self, text_data=None, bytes_data=None):
            await self.send(text_data)
            raise StopConsumer

    assert texts(await visit(Stopping(), frame("a"), frame("b"))) == ["a"]


async def test_a_sockets_messages_are_handled_one_at_a_time_and_in_order():
    class Slow(OwnBoth):
        async def connect(self):
            await self.receive("connect")

        async def receive(self, text_data=None, bytes_data=None):
            await self.send(f"begin {text_data}")
            await asyncio.to_thread(int)  # lets every other task run
            await self.send(f"end {text_data}")

    sent = await visit(Slow(), frame("a"), frame("b"))
    assert texts(sent) == ["begin connect", "end connect", "begin a", "end a", "begin b", "end b"]


async def test_each_socket_gets_a_consumer_of_its_own():
    consumers = []

    class Noting(Consumer):
        async def connect(self):
            consumers.append(self)

    application = Noting.as_asgi()
    await visit(application)
    await visit(application)
    first, second = consumers
    assert first is not second


# Routing


class Routed(Consumer):
    async def connect(self):
        await self.send(repr(self.scope["url_route"]["kwargs"]))


TABLE_ROUTE = path("table/<slug:slug>/live/", Routed.as_asgi())


async def test_the_router_puts_the_parts_of_the_path_in_the_scope():
    router = ProtocolTypeRouter({"websocket": URLRouter([TABLE_ROUTE])})
    assert texts(await visit(router, path="/table/a-b/live/")) == ["{'slug': 'a-b'}"]


async def test_an_unknown_path_raises_unless_a_last_route_takes_everything():
    with pytest.raises(ValueError, match="No route found"):
        await visit(URLRouter([TABLE_ROUTE]), path="/elsewhere/")
    router = URLRouter([TABLE_ROUTE, re_path("", Routed.as_asgi())])
    assert texts(await visit(router, path="/elsewhere/")) == ["{}"]


async def test_the_stock_origin_check_lets_any_page_in_when_every_host_is_allowed(settings):
    settings.ALLOWED_HOSTS = ["*"]
    headers = [(b"host", b"cards.example"), (b"origin", b"https://other.example")]
    [answer] = await visit(AllowedHostsOriginValidator(Consumer.as_asgi()), headers=headers)
    assert answer["type"] == "websocket.accept"


# The Redis layer

NEWS, ECHO = {"type": "news", "table": '["é"]', "id": 7}, {"type": "echo"}


def layer_on(redis):
    return RedisPubSubChannelLayer(hosts=[{"address": redis.url, "socket_connect_timeout": 2}], prefix="test")


@asynccontextmanager
async def open_layer(redis):
    layer = layer_on(redis)
    try:
        async with asyncio.timeout(PATIENCE):
            yield layer
    finally:
        await layer.flush()


async def subscriptions_become(redis, count):
    """The layer does not wait for Redis to confirm a subscription, so a message sent at once can be lost."""
    with Redis.from_url(redis.url) as client:
        while len(await asyncio.to_thread(client.pubsub_channels)) != count:
            pass


async def join_group(layer, redis):
    channel = await layer.new_channel()
    await layer.group_add("group", channel)
    await subscriptions_become(redis, 2)
    return channel


async def test_a_sender_hears_its_own_channel_and_its_own_group(redis):
    async with open_layer(redis) as layer:
        channel = await join_group(layer, redis)
        await layer.send(channel, ECHO)
        await layer.group_send("group", NEWS)
        assert [await layer.receive(channel), await layer.receive(channel)] == [ECHO, NEWS]


async def test_code_with_no_event_loop_reaches_another_layers_group_in_order(redis):
    messages = [{**NEWS, "id": number} for number in range(5)]

    def send_all():
        sender = layer_on(redis)
        for message in messages:
            async_to_sync(sender.group_send)("group", message)

    async with open_layer(redis) as layer:
        channel = await join_group(layer, redis)
        await asyncio.to_thread(send_all)
        assert [await layer.receive(channel) for _ in messages] == messages


async def test_a_channel_that_left_a_group_misses_its_messages_for_good(redis):
    async with open_layer(redis) as layer:
        channel = await join_group(layer, redis)
        await layer.group_discard("group", channel)
        await subscriptions_become(redis, 1)
        await layer.group_send("group", NEWS)
        await layer.group_add("group", channel)
        await layer.send(channel, ECHO)
        assert await layer.receive(channel) == ECHO


async def test_cancelling_a_receive_unsubscribes_its_channel(redis):
    async with open_layer(redis) as layer:
        channel = await layer.new_channel()
        receiver = asyncio.create_task(layer.receive(channel))
        await subscriptions_become(redis, 1)
        receiver.cancel()
        await subscriptions_become(redis, 0)
        with pytest.raises(RuntimeError, match="channels that exist"):
            await layer.group_add("group", channel)


async def test_flush_drops_every_subscription_and_leaves_the_layer_usable(redis):
    async with open_layer(redis) as layer:
        await join_group(layer, redis)
        await layer.flush()
        await subscriptions_become(redis, 0)
        channel = await join_group(layer, redis)
        await layer.group_send("group", NEWS)
        assert await layer.receive(channel) == NEWS


async def test_subscriptions_survive_emptying_redis(redis):
    async with open_layer(redis) as layer:
        channel = await join_group(layer, redis)
        with Redis.from_url(redis.url) as client:
            client.flushall()
        await layer.group_send("group", NEWS)
        assert await layer.receive(channel) == NEWS


async def test_while_redis_is_down_sending_raises_and_receiving_only_waits(redis):
    async with open_layer(redis) as layer:
        receiver = asyncio.create_task(layer.receive(await join_group(layer, redis)))
        with redis.down():
            with pytest.raises(RedisError):
                await layer.group_send("group", NEWS)
            with pytest.raises(RedisError):
                await layer.send("channel", ECHO)
            assert not receiver.done()
            await layer.flush()
            receiver.cancel()
        channel = await join_group(layer, redis)
        await layer.group_send("group", NEWS)
        assert await layer.receive(channel) == NEWS


async def test_redis_database_numbers_do_not_keep_two_sites_apart(redis):
    other_site = RedisPubSubChannelLayer(hosts=[redis.url.removesuffix("/0") + "/1"], prefix="test")
    async with open_layer(redis) as layer:
        channel = await join_group(layer, redis)
        await other_site.group_send("group", NEWS)
        await other_site.flush()
        assert await layer.receive(channel) == NEWS
