"""Open table pages that reconnect and poll as ``live.js`` does, without the cost of a browser."""

import asyncio
import random
import time
from collections import Counter
from contextlib import suppress
from http import HTTPStatus
from typing import NamedTuple

from tests.support.visitor import PAGE_VERSION

from .players import NOW
from .wire import Wire

# The same as in live.js, in seconds.
CONNECT, QUEUED, LONGEST_SOCKET_PAUSE, BUSY_WAIT = 4, 30, 5, 2
POLL, POLL_TIMEOUT, LONGEST_POLL_PAUSE = 1, 5, 8
BUSY = 4503


class Answer(NamedTuple):
    status: int  # 0 if there was none
    headers: dict[str, str]


async def get(port: int, path: str, headers: dict[str, str], patience: float) -> Answer:
    """One request on a connection of its own, which is dropped if the answer is late."""
    fields = {"Host": f"127.0.0.1:{port}", "Connection": "close", "Accept-Encoding": "gzip", **headers}
    request = "".join(
        [f"GET {path} HTTP/1.1\r\n", *(f"{name}: {value}\r\n" for name, value in fields.items())]
    )
    with suppress(OSError, asyncio.IncompleteReadError):  # a timeout is an OSError too
        async with asyncio.timeout(patience):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            try:
                writer.write(f"{request}\r\n".encode())
                status, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                await reader.read()
            finally:
                writer.close()
        found = (line.partition(": ") for line in lines)
        return Answer(int(status.split()[1]), {name.lower(): value for name, _colon, value in found})
    return Answer(0, {})


def _jittered(seconds: float) -> float:
    return seconds * (0.5 + random.random())


class Page:
    """One player's page."""

    def __init__(self, port: int, path: str, session: str, statuses: Counter[int]) -> None:
        self.port, self.path, self.session, self.statuses = port, path, session, statuses
        self.live_since = 0.0  # by the monotonic clock; 0 while it has no socket that has shown the table
        self.moves = -1  # on the table that its socket last showed
        self._next_poll = time.monotonic() + POLL
        self._has_no_socket = asyncio.Event()
        self._has_no_socket.set()

    async def stay_open(self) -> None:
        await asyncio.gather(self._keep_connecting(), self._keep_polling())

    async def _get(self, path: str, headers: dict[str, str], patience: float) -> Answer:
        answer = await get(self.port, path, {"Cookie": f"sessionid={self.session}", **headers}, patience)
        self.statuses[answer.status] += 1
        return answer

    async def _keep_connecting(self) -> None:
        failures = 0
        while True:
            code = await self._hold_a_socket()
            if self.live_since:
                self.live_since, self._next_poll, failures = 0, 0, 0
            pause = _jittered(min(LONGEST_SOCKET_PAUSE, 0.3 * 2**failures))
            if code == BUSY:
                pause += BUSY_WAIT
                self._next_poll = time.monotonic() + pause + CONNECT
            failures += 1
            self._has_no_socket.set()
            await asyncio.sleep(pause)

    async def _hold_a_socket(self) -> int | None:
        """Returns the code that it closed with."""
        frames: asyncio.Queue[bytes | None] = asyncio.Queue()
        wire = None
        try:
            async with asyncio.timeout(CONNECT):
                wire = await Wire.open(self.port, self.path, frames.put_nowait, self.session, "en")
                frame = await frames.get()
            if frame == b"queued":
                self._next_poll = time.monotonic() + QUEUED
                frame = await asyncio.wait_for(frames.get(), QUEUED)
            while frame:
                if now := NOW.search(frame):
                    self.live_since, self.moves = self.live_since or time.monotonic(), int(now[1])
                    self._has_no_socket.clear()
                frame = await frames.get()
            return wire.close_code
        except OSError:
            return None
        finally:
            if wire:
                wire.close()

    async def _keep_polling(self) -> None:
        failures, tag = 0, ""
        while await self._has_no_socket.wait():
            if (wait := self._next_poll - time.monotonic()) > 0:
                await asyncio.sleep(min(wait, POLL))
                continue
            self._next_poll = time.monotonic() + POLL
            headers = {"X-Page-Version": PAGE_VERSION, "X-Poll-Tag": tag}
            answer = await self._get(f"{self.path}poll/", {"HX-Request": "true", **headers}, POLL_TIMEOUT)
            if answer.status in (HTTPStatus.OK, HTTPStatus.NO_CONTENT):
                failures, tag = 0, answer.headers.get("x-poll-tag", tag)
            else:
                failures += 1
                pause = _jittered(min(LONGEST_POLL_PAUSE, POLL * 2**failures))
                pause = max(pause, int(answer.headers.get("retry-after", 0)))
                self._next_poll = max(self._next_poll, time.monotonic() + pause)
