"""A real server with room for one page at a time, and a page that takes as long as a test wants."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from games.live.connection import CloseCode
from tests.live.test_forms_once import Form
from tests.support.crowd import close_code, eventually, party_of
from tests.support.servers import Site
from tests.support.visitor import PAGE_VERSION, PASSWORD, Socket, Visitor

SMALL_AND_SLOW = """
import os, pathlib, time
from accounts import adapter
from crazy8site.hosting import overload
from games.live import admission, consumers
from games.views import front
overload.pages = admission.Gate(1, admission.Patience(longest_queue=1, seconds=60))
admission.connects.__init__(1, admission.Patience(longest_queue=1, seconds=60))
folder = pathlib.Path(os.environ["CRAZY8_DATA_DIR"])

def held(work):
    def run(*args):
        with (folder / "started").open("a") as started:
            started.write("x")
        while (folder / "hold").exists():
            time.sleep(0.02)
        return work(*args)
    return run

front.HouseRules = held(front.HouseRules)
consumers.identify = held(consumers.identify)
adapter.release_connection = held(adapter.release_connection)
"""
POLL = {"HX-Request": "true", "X-Page-Version": PAGE_VERSION}


@pytest.fixture(scope="module")
def small_site():
    with Site(prelude=SMALL_AND_SLOW, CRAZY8_RATE_LIMITS="off") as site:
        yield site
        assert site.errors() == []


def started(site):
    return len((site.folder / "started").read_text())


@asynccontextmanager
async def taken_up_by(site, work):
    (site.folder / "started").write_text("")
    (site.folder / "hold").touch()
    task = asyncio.ensure_future(work)
    try:
        await eventually(lambda: started(site))
        yield
    finally:
        (site.folder / "hold").unlink()
        await task


async def test_the_excess_is_told_when_to_retry_and_a_request_whose_client_left_is_dropped(small_site):
    visitor = Visitor(small_site.url, "fr")
    async with taken_up_by(small_site, visitor.get("/rules/")):
        requests = [asyncio.create_task(visitor.get("/rules/")) for _request in range(2)]
        [refused], [waiting] = await asyncio.wait(requests, return_when=asyncio.FIRST_COMPLETED)
        answer = refused.result()
        assert (answer.status_code, "Beaucoup de monde" in answer.text) == (503, True)
        assert 2 <= int(answer.headers["Retry-After"]) == int(answer.headers["Refresh"]) <= 8
        waiting.cancel()
        await asyncio.wait([waiting])
        # The busy page's reloads may join a longer queue.
        reloads = asyncio.gather(*(visitor.get("/join/") for _reload in range(3)))
        assert (await visitor.get("/healthz")).status_code == 200
    assert [answer.status_code for answer in await reloads] == [200] * 3
    assert started(small_site) == 1


async def test_players_sent_from_an_event_to_their_tables_all_wait_their_turn(small_site):
    visitor, referer = Visitor(small_site.url), {"Referer": f"{small_site.url}/events/0123456789abcdef/"}
    async with taken_up_by(small_site, visitor.get("/rules/")):
        players = asyncio.gather(*(visitor.get("/join/", headers=referer) for _player in range(3)))
        assert (await visitor.get("/healthz")).status_code == 200
    assert [answer.status_code for answer in await players] == [200] * 3


async def test_an_unchanged_poll_needs_no_thread_and_a_change_ends_that(small_site):
    party = await party_of(small_site)
    me, poll = party.people[0], f"{party.path}poll/"
    headers = POLL | {"X-Poll-Tag": (await me.get(poll, headers=POLL)).headers["X-Poll-Tag"]}
    async with taken_up_by(small_site, me.get("/rules/")):
        assert (await me.get(poll, headers=headers)).status_code == 204
        await party.move()
    assert 'id="hand"' in (await me.get(poll, headers=headers)).text


async def test_while_sockets_crowd_in_the_excess_and_polls_are_turned_away(small_site):
    visitor = Visitor(small_site.url)
    async with taken_up_by(small_site, visitor.socket("/")):
        queued = Socket(await visitor.raw_socket("/"))
        await queued.until(lambda: queued.frames == ["queued"])
        assert await close_code(Socket(await visitor.raw_socket("/"))) == CloseCode.BUSY
        answer = await visitor.get("/poll/", headers=POLL)
        assert (answer.status_code, "Retry-After" in answer.headers) == (503, True)
    await queued.until(lambda: "listing" in queued.regions)
    assert (await visitor.get("/poll/", headers=POLL)).status_code == 200


async def test_a_queued_socket_that_closes_costs_no_query(small_site):
    visitor = Visitor(small_site.url)
    async with taken_up_by(small_site, visitor.socket("/")):
        queued = Socket(await visitor.raw_socket("/"))
        await queued.until(lambda: queued.frames)
        await queued.close()
        assert (await visitor.get("/healthz")).status_code == 200
    await visitor.socket("/")
    assert started(small_site) == 2


async def test_of_many_taps_on_a_slow_form_only_the_latest_waits(small_site):
    form = await Form.on(
        Visitor(small_site.url), "/", "/accounts/signup/", username="Tapeuse", password1=PASSWORD
    )
    async with taken_up_by(small_site, form.send()):
        taps = [asyncio.create_task(form.send()) for _tap in range(2)]
        [superseded], [latest] = await asyncio.wait(taps, return_when=asyncio.FIRST_COMPLETED)
    assert (superseded.result().status_code, (await latest).status_code) == (204, 302)
