"""deploy/Caddyfile as it ships, kept to loopback by its own CADDY_OPTIONS."""

import asyncio
import ssl
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from tests.conftest import require
from tests.hosting.stored import PLAYERS, finish_game, unpack_migrated
from tests.support.servers import ROOT, Redis, Server, Site, free_port, wait_until
from tests.support.visitor import Visitor, start_game

CODES_AN_HOUR = 3


class Caddy(Server):
    upstreams = ()

    @property
    def url(self):
        return f"https://127.0.0.1:{self.port}"

    @property
    def trust(self):
        return ssl.create_default_context(cafile=self.folder / "caddy/pki/authorities/local/root.crt")

    def start(self):
        options = [
            "admin off",
            "local_certs",
            "skip_install_trust",
            "ocsp_stapling off",
            "auto_https disable_redirects",
            "default_bind 127.0.0.1",
            f"http_port {free_port()}",
        ]
        environment = {
            **dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder)),
            "CRAZY8_URL": self.url,
            "UPSTREAMS": " ".join(f"127.0.0.1:{site.port}" for site in self.upstreams),
            "CADDY_OPTIONS": "\n".join(options),
        }
        self.launch([require("caddy"), "run", "--config", ROOT / "deploy" / "Caddyfile"], env=environment)

    def is_ready(self):
        try:
            return httpx.get(f"{self.url}/healthz", verify=self.trust, trust_env=False).is_success
        except (OSError, httpx.TransportError):  # it has no certificate yet
            return False


class SecureVisitor(Visitor):
    def __init__(self, proxy, address="127.0.0.1"):
        super().__init__(proxy.url, transport=httpx.AsyncHTTPTransport(proxy.trust, local_address=address))
        self.trust = proxy.trust

    def raw_socket(self, path, **options):
        return super().raw_socket(path, ssl=self.trust, **options)


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    require("caddy")
    require("redis-server")
    folder = tmp_path_factory.mktemp("site")
    unpack_migrated(folder / "crazy8.sqlite3")
    # Without the limit on a socket's messages, which these players would pass in a second.
    limits = {"RATE_LIMITED": False, "ACCOUNT_RATE_LIMITS": {"table_code": f"{CODES_AN_HOUR}/h/ip"}}
    with ExitStack() as stack:
        redis, caddy = stack.enter_context(Redis()), Caddy(folder)
        caddy.upstreams = [
            stack.enter_context(Site(folder, settings=limits, CRAZY8_URL=caddy.url, REDIS_URL=redis.url))
            for _ in range(2)
        ]
        yield stack.enter_context(caddy)


async def test_a_game_is_played_over_tls(proxy):
    people = [await SecureVisitor(proxy).sign_up(f"{name} Roy") for name in PLAYERS]
    assert {cookie.secure for cookie in people[0].http.cookies.jar} == {True}
    assert (await people[0].get("/")).headers["Strict-Transport-Security"] == "max-age=31536000"
    await finish_game(people, await start_game(people, length=3))


async def test_a_tables_sockets_all_go_to_one_process(proxy):
    def open_files():
        return [len(list(Path(f"/proc/{site.process.pid}/fd").iterdir())) for site in proxy.upstreams]

    visitor = await SecureVisitor(proxy).sign_up("Yves Roy")
    path, before = await visitor.open_lobby(), open_files()
    sockets = [await visitor.socket(path) for _tab in range(40)]
    fewer, more = sorted(now - earlier for now, earlier in zip(open_files(), before, strict=True))
    assert (fewer < 8, more > 32) == (True, True)  # a process also opens a few files of its own
    await asyncio.gather(*(socket.close() for socket in sockets))


async def test_limits_count_each_client_s_own_address_whatever_it_claims(proxy):
    async def guess(visitor, claimed):
        visitor.http.headers["X-Forwarded-For"] = claimed
        return (await visitor.post("/join/", code="XXXXXX")).status_code

    guesser, neighbour = SecureVisitor(proxy, "127.0.0.2"), SecureVisitor(proxy, "127.0.0.3")
    claims = ["127.0.0.3"] * CODES_AN_HOUR + ["127.0.0.4", "127.0.0.5, 127.0.0.6"]
    assert [await guess(guesser, claim) for claim in claims] == [200] * CODES_AN_HOUR + [429, 429]
    assert await guess(neighbour, "127.0.0.2") == 200


async def test_the_refusal_of_a_large_body_comes_through(proxy):
    response = await SecureVisitor(proxy).http.post(proxy.url, content=b"x" * 201_000)
    assert (response.status_code, "too large" in response.text) == (413, True)


async def test_the_proxy_logs_an_error_without_its_address(proxy):
    _reader, writer = await asyncio.open_connection("127.0.0.1", proxy.port, ssl=proxy.trust)
    head = f"POST /seat/s3cret/ HTTP/1.1\r\nHost: 127.0.0.1:{proxy.port}\r\nTransfer-Encoding: chunked\r\n"
    writer.write(f"{head}\r\nnot a size\r\n".encode())
    await asyncio.to_thread(wait_until, lambda: "http.log.error" in proxy.log, "the proxy to log it")
    writer.close()
    assert "s3cret" not in proxy.log


async def test_the_site_stays_up_while_one_process_is_down(proxy):
    proxy.upstreams[0].stop()
    visitor = SecureVisitor(proxy)
    assert [(await visitor.get("/rules/")).status_code for _ in range(3)] == [200] * 3


async def test_sockets_find_another_process_while_theirs_is_frozen(proxy):
    proxy.upstreams[0].start()
    visitor = await SecureVisitor(proxy).sign_up("Zoé Roy")
    paths = [await visitor.open_lobby(size=size) for size in (3, 4, 5, 6)]
    with proxy.upstreams[0].frozen():
        await asyncio.to_thread(wait_until, lambda: "Client.Timeout" in proxy.log, "the proxy to notice")
        for path in paths:
            assert "lobby" in (await visitor.socket(path)).regions
