"""Nobody loses a card or a turn to the site being away."""

import signal
import time
from types import SimpleNamespace

import pytest

from games.live import outages
from games.play.uptime import uptime
from tests.support.crowd import (
    answers_to,
    eventually,
    lobby_id,
    newcomers,
    party_of,
    seat,
    table_shown,
)
from tests.support.servers import Site

TURN_SECONDS = 2


@pytest.fixture(scope="module")
def own_site():
    with Site(CRAZY8_RATE_LIMITS="off") as site:
        yield site
        assert site.errors() == []


async def hurried_party(site):
    """Six people who never move: twelve timeouts, so that some are left however slow the test is."""
    host, *others = people = await newcomers(site, 6)
    path = await host.open_lobby(size=6)
    for person in others:
        await person.post(f"{path}join/")
    site.sql("UPDATE games_lobby SET turn_seconds = %s WHERE id = %s", TURN_SECONDS, lobby_id(site, path))
    await host.post(f"{path}start/", htmx=True)
    return await seat(site, path, people[:1])


async def outlast(seconds):
    over = time.time() + seconds
    await eventually(lambda: time.time() > over)


async def assert_a_whole_turn_after(party, went_away, came_back):
    timeouts = "SELECT min(at) FROM games_move WHERE game_id = %s AND \"by\" = 'timeout' AND at > %s"
    next_timeout = await eventually(lambda: party.site.sql(timeouts, party.id, went_away)[0][0])
    assert next_timeout >= came_back + TURN_SECONDS


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
async def test_a_restart_puts_everyone_back_exactly(own_site, how):
    party = await party_of(own_site)
    await party.move(7)
    await party.people[0].post(f"{party.path}say/", htmx=True, text="Back in a minute")
    for socket in party.sockets:
        await socket.until(lambda: "Back in a minute" in socket.regions["messages"])  # noqa: B023
    before = [table_shown(socket) for socket in party.sockets]
    next_move = [socket.next_command() for socket in party.sockets]
    with own_site.down(how):
        pass
    await party.reconnect()
    # A catch button says when it opens, and that clock restarts too.
    for (regions, figures), socket in zip(before, party.sockets, strict=True):
        assert table_shown(socket) == (regions | {"offers": socket.regions["offers"]}, figures)
    assert [socket.next_command() for socket in party.sockets] == next_move
    await party.move()
    assert not any(socket.refusals for socket in party.sockets)


async def test_deadlines_restart_after_the_server_was_down(own_site):
    party = await hurried_party(own_site)
    with own_site.down():
        went_away = time.time()
        await outlast(TURN_SECONDS)
    await assert_a_whole_turn_after(party, went_away, own_site.last_seen_down)


async def test_deadlines_restart_after_the_server_was_frozen(own_site):
    party = await hurried_party(own_site)
    while True:
        with own_site.frozen():
            went_away = time.time()
            if party.stored("due_at") > went_away:  # or else that turn was already lost, and fairly
                await outlast(outages.STALL)
                break
        await outlast(0.1)
    await assert_a_whole_turn_after(party, went_away, own_site.last_seen_down)


async def test_deadlines_restart_after_the_database_was_down_and_no_later_move_fails(postgresql):
    with Site(DATABASE_URL=postgresql.url, CRAZY8_RATE_LIMITS="off") as site:
        patient = await party_of(site, length=8)
        await patient.move(8)
        socket = next(socket for socket in patient.sockets if socket.next_command())
        party = await hurried_party(site)
        with postgresql.down(signal.SIGQUIT):
            went_away = time.time()
            assert await answers_to(socket, socket.next_command()) == ["outage"]
            page = await patient.people[0].get(patient.path)
            assert (page.status_code, "The site is having trouble" in page.text) == (503, True)
            await outlast(TURN_SECONDS)
        await assert_a_whole_turn_after(party, went_away, postgresql.last_seen_down)
        await patient.move(20)
        assert [code for socket in patient.sockets for code, _sentence in socket.refusals] == ["outage"]
        assert site.errors() == []


async def test_deadlines_restart_after_the_machine_slept_or_its_clock_was_set_back(monkeypatch):
    """The wall clock jumps, and the monotonic one does not."""
    wall_clock, restarts = [1000.0], []
    monkeypatch.setattr(outages, "time", SimpleNamespace(time=lambda: wall_clock[0], monotonic=lambda: 1e9))
    monkeypatch.setattr(outages, "bring_back_future_waits", lambda _due_beyond: None)
    monkeypatch.setattr(uptime, "update", lambda absence, *_more: absence and restarts.append(wall_clock[0]))
    watch = outages.OutageWatch()
    for wall_clock[0] in (1000, 1001, 5000, 5001, 1400, 1401):
        await watch.check()
    assert restarts == [1000, 5000, 1400]
