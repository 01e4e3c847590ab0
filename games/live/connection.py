"""One open socket: what it has been shown, and whether anyone is still reading it."""

import secrets
import time
from collections.abc import Awaitable, Callable
from enum import IntEnum
from typing import TYPE_CHECKING, Any

from autobahn.exception import Disconnected

from games.screens.region import Regions, render

from .identity import Identity

if TYPE_CHECKING:
    from .rooms import Room

QUIET_SECONDS = 4  # the page takes 9 s without a frame as a dead connection
PING_EVERY_SECONDS, GIVE_UP_SECONDS = 20, 45
# Daphne buffers without limit what a client does not read, so frames are counted instead.
PING_EVERY_FRAMES, MOST_UNREAD_FRAMES = 64, 256


class CloseCode(IntEnum):
    """Tells the page what to do next; see live.js. Daphne accepts only 1000 and 3000-4999."""

    RELOAD = 4401
    RECONNECT = 4408
    TOO_MANY = 4429  # reconnect, but not soon
    BUSY = 4503  # reconnect in a few seconds, and do not poll meanwhile


class Connection:
    """The sending side of a socket.

    It remembers the regions that the page has, so as to send only those that change. It also sends pings,
    which the page must echo. They show the page that the server is alive, and show the server that the page
    still reads its frames. A page that stops echoing is closed.
    """

    __slots__ = (
        "_answered_at",
        "_ping",
        "_send",
        "_sent_at",
        "_shown",
        "_unread",
        "identity",
        "is_hidden",
        "language",
        "open",
        "room",
    )

    def __init__(self, send: Callable[[Any], Awaitable[None]], identity: Identity, language: str) -> None:
        self._send, self.identity, self.language = send, identity, language
        self.open = True
        self.is_hidden = False  # its tab is in the background
        self.room: Room | None = None
        self._shown: Regions = {}
        self._sent_at = self._answered_at = time.monotonic()
        self._unread = 0
        self._ping = ""

    def forget_page(self) -> None:
        """The browser has put another page in its place."""
        self.room, self._shown = None, {}

    async def show(self, regions: Regions) -> None:
        """Send, in one frame, the regions that differ from what the page has."""
        shown = self._shown
        if html := "".join(
            [render(part, self.language) for name, part in regions.items() if shown.get(name) != part]
        ):
            shown.update(regions)
            await self.write(html)

    async def write(self, text: str) -> None:
        """Send one frame. It never raises for a socket that is closing."""
        if not self.open:
            return
        self._sent_at = time.monotonic()
        self._unread += 1
        try:
            await self._send({"type": "websocket.send", "text": text})
        except Disconnected:
            # Daphne raises this from a client's goodbye until its connection is gone. The others at the
            # table must still get their frame.
            self.open = False
            return
        if self._unread >= MOST_UNREAD_FRAMES:
            await self.close(CloseCode.RECONNECT)
        elif self._unread >= PING_EVERY_FRAMES and not self._ping:
            await self._send_ping()

    async def keep_alive(self) -> None:
        """Called every second or so. Pings a quiet socket, and closes one that has stopped answering."""
        now = time.monotonic()
        if now - self._answered_at > GIVE_UP_SECONDS:
            await self.close(CloseCode.RECONNECT)
        elif now - self._sent_at >= QUIET_SECONDS or (
            now - self._answered_at > PING_EVERY_SECONDS and not self._ping
        ):
            await self._send_ping()

    def hear_pong(self, value: str) -> None:
        """Only a client that has read the ping can know its value."""
        if self._ping and value == self._ping:
            self._answered_at, self._unread, self._ping = time.monotonic(), 0, ""

    async def close(self, code: CloseCode) -> None:
        if self.open:
            self.open = False
            await self._send({"type": "websocket.close", "code": code.value})

    async def _send_ping(self) -> None:
        self._ping = self._ping or secrets.token_hex(4)
        await self.write(f"ping {self._ping}")
