"""Bounds the work in progress, so that a crowd is served in turn instead of all at once and too late."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any, NamedTuple

from django.conf import settings

from accounts.address_shapes import prefix_of

HARMLESS_WAIT = 2  # seconds


class Overloaded(Exception):
    """There is no room to wait, or the wait was too long."""


class LatestRefusal:
    """When a player was last kept out, by the monotonic clock. No turn times out because of that."""

    latest = 0.0

    def note(self) -> None:
        self.latest = time.monotonic()


players_refused = LatestRefusal()


def is_likely_a_player(scope: Mapping[str, Any]) -> bool:
    """Someone with a session, at a table's address. Knowing for sure would take the queries being saved."""
    session = f"{settings.SESSION_COOKIE_NAME}=".encode()
    return scope["path"].startswith(prefix_of("table")) and any(
        name == b"cookie" and session in value for name, value in scope["headers"]
    )


class Patience(NamedTuple):
    longest_queue: int  # that a caller will join
    seconds: float


class Gate:
    """Lets a number of callers through at once. The rest wait in order, players ahead of everyone else."""

    def __init__(self, at_once: int, patience: Patience) -> None:
        self._free = self._at_once = at_once
        self._patience = patience
        self._players: deque[asyncio.Future[None]] = deque()
        self._others: deque[asyncio.Future[None]] = deque()

    @property
    def is_full(self) -> bool:
        return not self._free

    @property
    def is_empty(self) -> bool:
        return self._free == self._at_once

    @asynccontextmanager
    async def entered(
        self, is_player: bool, gone: asyncio.Future[Any] | None = None, patience: Patience | None = None
    ) -> AsyncIterator[None]:
        """Raises ``Overloaded``, or ``ConnectionError`` if ``gone`` is done before the turn comes."""
        if self._free:
            self._free -= 1
        else:
            await self._wait(self._players if is_player else self._others, gone, patience or self._patience)
        try:
            yield
        finally:
            self._pass_on()

    async def _wait(
        self, queue: deque[asyncio.Future[None]], gone: asyncio.Future[Any] | None, patience: Patience
    ) -> None:
        if len(queue) < patience.longest_queue:
            turn = asyncio.get_running_loop().create_future()
            queue.append(turn)
            wants_turn, since = False, time.monotonic()
            try:
                awaited = [turn, gone] if gone else [turn]
                await asyncio.wait(awaited, timeout=patience.seconds, return_when=asyncio.FIRST_COMPLETED)
                wants_turn = not (gone and gone.done())
            finally:  # also when cancelled
                if not turn.done():
                    queue.remove(turn)
                elif not wants_turn:
                    self._pass_on()
            if not wants_turn:
                raise ConnectionError
            if turn.done():
                if queue is self._players and time.monotonic() - since > HARMLESS_WAIT:
                    players_refused.note()
                return
        if queue is self._players:
            players_refused.note()
        raise Overloaded

    def _pass_on(self) -> None:
        if queue := self._players or self._others:
            queue.popleft().set_result(None)
        else:
            self._free += 1


# A waiting socket costs nothing, while one that is refused comes back for another handshake. A page that
# is told that it is queued waits 30 s.
connects = Gate(at_once=8, patience=Patience(longest_queue=4000, seconds=25))
