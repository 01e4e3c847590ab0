"""People who keep playing whatever happens, and remember all that they saw and sent."""

import asyncio
import time
from contextlib import suppress
from itertools import cycle

from websockets.exceptions import WebSocketException

from tests.support.truth import Sight, seat_of
from tests.support.visitor import Screen, Socket, Visitor

LINE_LOST = (OSError, WebSocketException, EOFError)
BUSY_CLOSE_CODE, TRY_AGAIN_REFUSALS = 4503, {"busy", "outage"}
MOST_ATTEMPTS = 5
SLEEPERS_LARGEST_HAND = 25  # with most of the pack in one hand, the same few cards can go round for ever


class PatientVisitor(Visitor):
    """Asks again when a busy site says to."""

    async def get(self, path, **options):
        return await self._insist(super().get, path, **options)

    async def post(self, path, **data):
        return await self._insist(super().post, path, **data)

    @staticmethod
    async def _insist(request, path, **options):
        for _attempt in range(MOST_ATTEMPTS):
            response = await request(path, **options)
            if response.status_code != 503:
                break
            await asyncio.sleep(int(response.headers.get("retry-after", 1)))
        return response


class WatchedSocket(Socket):
    def __init__(self, connection, tab):
        super().__init__(connection)
        self.tab = tab

    def update(self, html):
        super().update(html)
        if 'id="now"' in html:
            self.tab.frames.append((time.time(), dict(self.regions)))  # read later, to keep up now
            self.tab.socket, self.tab.seat = self, seat_of(self)


class Tab:
    """Reconnects as the page does, trying each process in turn."""

    def __init__(self, visitor, path, urls):
        self.visitor, self.path, self._urls = visitor, path, cycle(urls)
        self.socket = self.seat = None  # the latest socket that showed the table
        self.frames = []
        self.connections = 0

    @property
    def is_live(self):
        return bool(self.socket) and not self.socket.closed

    def sights(self):
        """Each table that it showed, and when."""
        screen = Screen()
        for at, screen.regions in self.frames:
            yield Sight.of(screen), at

    async def stay_connected(self):
        while True:
            with suppress(*LINE_LOST):
                socket = WatchedSocket(await self.visitor.at(next(self._urls)).raw_socket(self.path), self)
                self.connections += 1
                try:
                    await socket.connection.wait_closed()
                finally:
                    socket.connection.transport.abort()
                if socket.connection.close_code == BUSY_CLOSE_CODE:
                    await asyncio.sleep(2)
            await asyncio.sleep(0.2)


class Player:
    """Has two tabs, on different processes where there are two, and plays in the first."""

    def __init__(self, visitor, path, urls, random):
        self.tabs = [Tab(visitor, path, urls), Tab(visitor, path, urls[::-1])]
        self.random, self.longest_thought = random, 0.06  # seconds
        self.sent = []  # (the number of moves on screen, the command)
        self.mischief = None  # turns the next play, draw or pass into several commands

    async def send(self, *commands):
        """Each is (the tab's index, the command). All were chosen on the table as the first tab shows it."""
        seen = self.tabs[0].socket.now("moves")
        self.sent += [(seen, command) for _tab, command in commands]
        for tab, command in commands:
            await self.tabs[tab].socket.send(**command)

    async def play(self):
        tab = self.tabs[0]
        while not (tab.socket and tab.socket.is_over):
            await asyncio.sleep(self.random.uniform(0, self.longest_thought) if tab.is_live else 0.05)
            if tab.is_live:
                with suppress(*LINE_LOST):
                    await self._act(tab.socket)

    def hurry(self):
        self.longest_thought = 0.002

    def _choose(self, screen):
        return {"do": "come_back"} if _has_lost_seat(screen) else screen.next_command()

    async def _act(self, socket):
        """Nothing is sent again unless the site said no or the line fell, so a swallowed move is a stall."""
        if not (command := self._choose(socket)):
            await socket.until(lambda: socket.is_over or self._choose(socket), patience=None)
            return
        revision, refusals = socket.now("revision"), len(socket.refusals)
        if self.mischief and "token" in command and self.tabs[1].is_live:
            mischief, self.mischief = self.mischief, None
            await self.send(*mischief(command))
        else:
            await self.send((0, command))
        await socket.until(
            lambda: socket.now("revision") > revision or len(socket.refusals) > refusals, patience=None
        )
        if any(code in TRY_AGAIN_REFUSALS for code, _sentence in socket.refusals[refusals:]):
            await asyncio.sleep(0.2)


class Sleeper(Player):
    """Lets every turn run out, yet takes the seat back from the bot, so that a timer is usually running."""

    wants_seat = True

    def hurry(self):
        self.wants_seat = False

    def _choose(self, screen):
        wants_seat = self.wants_seat and len(screen.hand) < SLEEPERS_LARGEST_HAND
        return {"do": "come_back"} if wants_seat and _has_lost_seat(screen) else None


def _has_lost_seat(screen):
    return any('value="come_back"' in html for html in screen.regions.values())
