"""A person at the site without a browser: ordinary requests, a real socket, and only the HTML to go by."""

import asyncio
import copy
import re
from html import unescape
from urllib.parse import urlencode

import httpx
from websockets.asyncio.client import connect

from crazy8site.page_version import page_version

PASSWORD = "pige deux cartes"
PATIENCE = 30
PAGE_VERSION = page_version()
LOBBY = {"visibility": "public", "size": 4, "preset": "suit-only", "length": 8}

# Every region is one element with an id, and no region holds another.
_REGION = re.compile(
    r'<\w+ id="(phase|now|stock|pile|force|track|who-\d|seat-\d|status|panel|hand|act|last|offers|choices'
    r"|ready|my_wild|turn_count"
    r'|messages|rematch|notices|lobby|listing|pace_control|score|score_after|heat|my_entry|leaders|heat_tables)"'
)


def split_regions(html):
    starts = list(_REGION.finditer(html))
    ends = [match.start() for match in starts[1:]] + [len(html)]
    return {match[1]: html[match.start() : end] for match, end in zip(starts, ends, strict=False)}


def as_fields(command):
    """A command as the page's forms would hold it."""
    return {
        name: " ".join(value)
        if isinstance(value, list)
        else str(value).lower()
        if isinstance(value, bool)
        else value
        for name, value in command.items()
    }


def attribute(html, name):
    match = re.search(f' {name}="([^"]*)"', html)
    return unescape(match[1]) if match else None


class Screen:
    """What a page shows, as far as the regions it has been sent."""

    def __init__(self, html=""):
        self.regions = split_regions(html)

    def update(self, html):
        self.regions.update(split_regions(html))

    def now(self, name):
        value = attribute(self.regions.get("now", ""), f"data-{name}")
        return float(value) if value and "." in value else int(value) if value else None

    @property
    def hand(self):
        return re.findall(r'data-card="(\w\w)"', self.regions.get("hand", ""))

    @property
    def is_over(self):
        return 'class="result"' in self.regions.get("panel", "")

    def next_command(self):
        """A legal command, or None when there is nothing for this seat to do."""
        if 'value="announce"' in self.regions.get("last", ""):
            return {"do": "announce"}
        token = self.now("token")
        if plays := re.findall(r'data-play="([^"]+)"', self.regions.get("hand", "")):
            return {"do": "play", "cards": max(plays, key=len).split(), "announce": True, "token": token}
        if verb := attribute(self.regions.get("act", ""), "value"):
            return {"do": verb, "token": token}
        return None


class Socket(Screen):
    """Answers pings by itself, and keeps every frame."""

    def __init__(self, connection):
        super().__init__()
        self.connection = connection
        self.frames, self.refusals = [], []
        self.closed = False
        self._news = asyncio.Event()
        self._reader = asyncio.create_task(self._read())

    async def _read(self):
        try:
            async for frame in self.connection:
                self.frames.append(frame)
                if frame.startswith("ping "):
                    await self.connection.send(frame.replace("ping", "pong"))
                elif frame.startswith("error "):
                    self.refusals.append(tuple(frame.split(" ", 2)[1:]))
                else:
                    self.update(frame)
                self._news.set()
        except Exception:  # how it closed is in connection.close_code
            pass
        finally:
            self.closed = True
            self._news.set()

    async def send(self, **command):
        await self.connection.send(urlencode(as_fields(command)))

    async def show(self, path):
        """Moves to another screen, and forgets the last one."""
        seen = len(self.frames)
        await self.connection.send(f"show {path}")
        await self.until(lambda: f"showing {path}" in self.frames[seen:])
        self.regions = {}
        for frame in self.frames[self.frames.index(f"showing {path}", seen) :]:
            self.update(frame)
        await self.until(lambda: self.regions.keys() - {"notices"})

    async def until(self, condition, patience=PATIENCE):
        async with asyncio.timeout(patience):
            while not (result := condition()):
                if self.closed:
                    raise ConnectionError(f"closed with {self.connection.close_code}")
                self._news.clear()
                await self._news.wait()
        return result

    async def refusal_of(self, **command):
        count = len(self.refusals)
        await self.send(**command)
        await self.until(lambda: len(self.refusals) > count)
        return self.refusals[-1]

    async def move(self):
        """Wait for something to do, do it, and wait to see it done."""
        await self.until(lambda: self.is_over or self.next_command())
        if not self.is_over:
            revision, refusals = self.now("revision"), len(self.refusals)
            await self.send(**self.next_command())
            await self.until(lambda: self.now("revision") > revision or len(self.refusals) > refusals)

    async def play_to_the_end(self):
        while not self.is_over:
            await self.move()

    async def close(self):
        await self.connection.close()


class Visitor:
    def __init__(self, url, language="en", **client_options):
        self.url, self.language = url, language
        options = {"verify": False, "timeout": PATIENCE, "trust_env": False, **client_options}
        self.http = httpx.AsyncClient(headers={"Accept-Language": language}, **options)

    @property
    def cookies(self):
        return {cookie.name: cookie.value for cookie in self.http.cookies.jar}

    def at(self, url):
        """The same person, with the same cookies, at another process of the site."""
        twin = copy.copy(self)
        twin.url = url
        return twin

    async def get(self, path, **options):
        return await self.http.get(self.url + path, **options)

    async def post(self, path, htmx=False, **data):
        if "csrftoken" not in self.cookies:
            await self.get("/accounts/login/")
        headers = {"X-CSRFToken": self.cookies["csrftoken"], "Origin": self.url}
        return await self.http.post(
            self.url + path,
            data=data,
            headers=headers | ({"HX-Request": "true", "X-Page-Version": PAGE_VERSION} if htmx else {}),
        )

    async def sign_up(self, name):
        response = await self.post("/accounts/signup/", username=name, password1=PASSWORD)
        assert response.status_code == 302, response.text
        return self

    async def open_lobby(self, **options):
        """Returns the table's path."""
        response = await self.post("/play/new/", **(LOBBY | options))
        assert response.status_code == 302, response.text
        return response.headers["location"]

    def raw_socket(self, path, version=PAGE_VERSION, **options):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        options = {"origin": self.url, "additional_headers": {"Cookie": cookie}, **options}
        address = f"ws{self.url.removeprefix('http')}{path}live/?language={self.language}"
        address += f"&version={version}" if version else ""
        return connect(
            address, proxy=None, compression=None, ping_interval=None, open_timeout=PATIENCE, **options
        )

    async def socket(self, path, **options):
        socket = Socket(await self.raw_socket(path, **options))
        await socket.until(lambda: any(' id="' in one.replace(' id="notices"', "") for one in socket.frames))
        return socket


async def start_game(visitors, bots=0, **options):
    """The first visitor hosts. Returns the table's path."""
    host, *others = visitors
    path = await host.open_lobby(size=len(visitors) + bots, **options)
    for visitor in others:
        assert (await visitor.post(f"{path}join/")).headers["location"] == path
    assert (await host.post(f"{path}start/", htmx=True, fill_to=6)).status_code == 204
    return path
