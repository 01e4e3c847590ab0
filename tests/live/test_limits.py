import asyncio
from contextlib import suppress

import pytest
from autobahn.exception import Disconnected
from websockets.exceptions import ConnectionClosed

from games.access import Viewer
from games.live import connection, consumers
from games.live.identity import Identity
from tests.support.crowd import answers_to, close_code, newcomer, party_of
from tests.support.servers import Site
from tests.support.visitor import PATIENCE, Socket, Visitor


@pytest.fixture(scope="module")
def limited_site():
    with Site() as site:
        yield site
        assert site.errors() == []


async def test_a_burst_is_let_through_and_a_flood_is_refused_then_cut_off(limited_site):
    party = await party_of(limited_site)
    socket, burst = party.sockets[1], [{"do": "announce"}] * (consumers.MESSAGE_BURST - 5)
    assert set(await answers_to(socket, *burst)) == {"not_last_card"}
    with suppress(ConnectionClosed):
        for _message in range(10 * consumers.MESSAGE_BURST):
            await socket.connection.send("")
    assert await close_code(socket) == connection.CloseCode.TOO_MANY
    assert "too_fast" in dict(socket.refusals)
    await party.reconnect()
    await party.move()


@pytest.mark.parametrize("signed_in", [True, False])
async def test_sockets_are_limited_by_user_or_else_by_address(limited_site, signed_in):
    visitor = await newcomer(limited_site) if signed_in else Visitor(limited_site.url)
    limit = consumers.SOCKETS_A_USER if signed_in else consumers.SOCKETS_AN_ADDRESS
    sockets = await asyncio.gather(*(visitor.socket("/") for _tab in range(limit)))
    one_more = Socket(await visitor.raw_socket("/"))
    assert await close_code(one_more) == connection.CloseCode.TOO_MANY
    await (await newcomer(limited_site)).socket("/")  # someone else at the same address

    await sockets[0].close()
    async with asyncio.timeout(PATIENCE):
        while not one_more.regions:
            with suppress(ConnectionError):
                one_more = await visitor.socket("/")


async def test_a_client_that_stops_reading_is_dropped_and_one_that_reads_is_not(site):
    party = await party_of(site, visibility="private")
    [reader, *_others], deaf = party.sockets, await party.people[0].raw_socket(party.path)
    await deaf.recv()
    deaf.transport.pause_reading()
    for number in range(connection.MOST_UNREAD_FRAMES + 20):
        await reader.send(do="resume" if number % 2 else "pause")
        await reader.until(lambda: ('id="resume"' in reader.regions["panel"]) != number % 2)  # noqa: B023
    deaf.transport.resume_reading()
    frames = 0
    with suppress(ConnectionClosed):
        async for _frame in deaf:
            frames += 1
    assert frames <= connection.MOST_UNREAD_FRAMES
    await party.move()


def _line(send):
    return connection.Connection(send, Identity(Viewer()), "en")


async def test_a_socket_that_is_closing_does_not_fail_the_broadcast():
    async def send(_message):
        raise Disconnected

    closing = _line(send)
    await closing.write("a frame")
    assert not closing.open


async def test_a_quiet_line_is_pinged_and_given_up_unless_it_echoes_the_ping(monkeypatch):
    sent, clock = [], [0.0]

    async def send(message):
        sent.append(message)

    async def after(seconds):
        clock[0] += seconds
        await quiet.keep_alive()

    monkeypatch.setattr(connection, "time", type("Clock", (), {"monotonic": lambda: clock[0]}))
    quiet = _line(send)
    await after(connection.GIVE_UP_SECONDS)
    quiet.hear_pong(sent[-1]["text"].removeprefix("ping "))
    await after(connection.GIVE_UP_SECONDS)
    assert quiet.open
    quiet.hear_pong("a guess")
    await after(1)
    assert sent[-1] == {"type": "websocket.close", "code": connection.CloseCode.RECONNECT}
