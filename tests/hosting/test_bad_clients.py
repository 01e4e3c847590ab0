"""Clients that send too much, send too slowly, or come in too great a number."""

import asyncio
import resource
import socket
from contextlib import ExitStack, suppress

import httpx
import pytest

from tests.hosting.stored import log_in, unpack_migrated
from tests.support.servers import PATIENCE, Site, wait_until

# Starts with few files, and has a page that takes longer than a client is given.
PRELUDE = """
import resource, time
from django.http import HttpResponse
from django.urls import path
from crazy8site import urls
from crazy8site.hosting import http_limits
resource.setrlimit(resource.RLIMIT_NOFILE, (256, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
http_limits.IDLE_SECONDS = http_limits.ARRIVAL_SECONDS = 2
urls.urlpatterns.append(path("slow/", lambda request: time.sleep(2.5) or HttpResponse("worth the wait")))
"""
POST = b"POST /accounts/login/ HTTP/1.1\r\nHost: x\r\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    unpack_migrated(folder / "crazy8.sqlite3")
    with Site(folder, prelude=PRELUDE) as site:
        yield site


def connect(site):
    return socket.create_connection(("127.0.0.1", site.port), timeout=PATIENCE)


def chunk(size):
    return b"%x\r\n%b\r\n" % (size, b"x" * size)


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"Content-Length: 200000000\r\n\r\n", b"413"),
        (b"Content-Length: 200000000\r\nExpect: 100-continue\r\n\r\n", b"413"),
        (b"Transfer-Encoding: chunked\r\n\r\n" + chunk(60_000) * 2, b"413"),
        (b"Transfer-Encoding: chunked\r\n\r\n" + chunk(100_001) + chunk(0), b"413"),
        (b"Transfer-Encoding: chunked\r\n\r\n" + chunk(100_000) + chunk(0), b"403"),
        (b"Content-Length: 100000\r\n\r\n" + b"x" * 100_000, b"403"),
    ],
    ids=["declared", "expecting", "unfinished chunks", "one byte over", "chunks that fit", "fits"],
)
def test_a_body_is_refused_as_soon_as_it_is_known_to_be_too_large(sent, status, site):
    with connect(site) as client:
        client.sendall(POST + sent)
        assert client.recv(100).split()[1] == status


def test_a_client_that_sends_it_all_before_reading_gets_the_refusal_in_its_language(site):
    french = {"Accept-Language": "fr-CA"}
    response = httpx.post(site.url, content=b"x" * 5_000_000, headers=french, trust_env=False, timeout=30)
    assert (response.status_code, "100 ko" in response.text.replace("\xa0", " ")) == (413, True)


async def wait_to_be_dropped(site, start, drip=b""):
    """Sends ``start``, and then ``drip`` ten times a second, until the server hangs up."""
    reader, writer = await asyncio.open_connection("127.0.0.1", site.port)
    writer.write(start)
    with suppress(ConnectionError):
        async with asyncio.timeout(20):
            while not reader.at_eof():
                writer.write(drip)
                with suppress(TimeoutError):
                    await asyncio.wait_for(reader.read(), 0.1)
    writer.close()


async def test_stalled_clients_are_dropped_but_not_a_quiet_socket_or_a_slow_page(site):
    person = await log_in(site.url, "Ana")
    person.http.headers["Connection"] = "close"  # a kept one could be dropped just as it is used again
    table = await person.socket(await person.open_lobby())
    slow, *_ = await asyncio.gather(
        person.get("/slow/"),
        wait_to_be_dropped(site, b""),
        wait_to_be_dropped(site, b"GET /", drip=b"x"),
        wait_to_be_dropped(site, POST, drip=b"A: b\r\n"),
        wait_to_be_dropped(site, POST + b"Content-Length: 9000\r\n\r\n", drip=b"x"),
        wait_to_be_dropped(site, b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"),
    )
    assert slow.text == "worth the wait"
    assert await table.refusal_of(do="nothing")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
def test_it_takes_every_file_that_it_may_and_says_when_they_run_out(site):
    soft, hard = resource.prlimit(site.process.pid, resource.RLIMIT_NOFILE)
    assert soft == hard
    resource.prlimit(site.process.pid, resource.RLIMIT_NOFILE, (64, hard))
    with ExitStack() as clients:
        clients.callback(resource.prlimit, site.process.pid, resource.RLIMIT_NOFILE, (soft, hard))
        for _ in range(100):
            clients.enter_context(connect(site))
        wait_until(lambda: "limit of 64 open files" in site.log, "the log to name the limit")
    assert httpx.get(f"{site.url}/rules/", trust_env=False, timeout=30).status_code == 200
    assert site.log.count("open files") == 1
