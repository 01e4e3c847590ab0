"""A table of players who have only the HTML on their sockets to go by."""

import asyncio
import re
import time
from collections.abc import Sequence
from itertools import cycle

from .deployment import Deployment, Party
from .wire import Wire

NOW = re.compile(rb'data-moves="(\d+)" data-token="(\d+)" data-turn="(\d?)"')
PLAY = re.compile(rb'data-play="([^"]+)"')
DRAW_OR_PASS = re.compile(rb'id="act" name="do" value="(\w+)"')
SEAT = re.compile(rb'data-phase="game-(\d)"')
PATIENCE = 30


class Screen:
    """One socket, and the last frame that held each thing a player needs."""

    wire: Wire

    def __init__(self, table: "TableClient") -> None:
        self.table = table
        self.moves = -1
        self.hand = self.act = b""

    def receive(self, frame: bytes | None) -> None:
        if frame is None or frame.startswith(b"error "):
            self.table.fail(frame.decode() if frame else "the server closed a socket")
            return
        if self.moves < 0 and (seat := SEAT.search(frame)):
            self.table.seats[int(seat[1])] = self
        if b'id="hand"' in frame:
            self.hand = frame
        if b'id="act"' in frame:
            self.act = frame
        if now := NOW.search(frame):
            self.table.hear(self, int(now[1]), int(now[2]), int(now[3]) if now[3] else None)

    def choose(self) -> dict[str, object]:
        """The biggest play on offer, always announced, or else what the button says."""
        if plays := PLAY.findall(self.hand):
            return {"do": "play", "cards": max(plays, key=len).decode(), "announce": "true"}
        button = DRAW_OR_PASS.search(self.act)
        assert button, "the seat on turn was offered nothing"
        return {"do": button[1].decode()}


class TableClient:
    """When its game ends, the same four people start another through the site's own pages."""

    def __init__(self, deployment: Deployment, party: Party, spectators: Sequence[str] = ()) -> None:
        self.deployment, self.party = deployment, party
        self.spectators = spectators  # the language of each
        self.games_finished = 0
        self.screens: list[Screen] = []
        self.seats: dict[int, Screen] = {}
        self.moves, self.token = -1, 0
        self.turn: int | None = None
        self._bytes_of_closed_sockets = 0
        self._moves_before, self._behind = -1, 0
        self._settled: asyncio.Future[None] | None = None

    @property
    def bytes_read(self) -> int:
        return self._bytes_of_closed_sockets + sum(screen.wire.bytes_read for screen in self.screens)

    async def open(self) -> None:
        """The seats are spread over the processes, unless the deployment keeps them together."""
        people = [(session, "en") for session in self.party.sessions] + [
            ("", code) for code in self.spectators
        ]
        self.screens, self.moves = [Screen(self) for _person in people], -1
        settled = self._expect_news()
        for screen, person, port in zip(self.screens, people, cycle(self.deployment.ports_for(self.party))):
            screen.wire = await Wire.open(port, self.party.path, screen.receive, *person)
        async with asyncio.timeout(PATIENCE):
            await settled

    def close(self) -> None:
        self._bytes_of_closed_sockets = self.bytes_read
        for screen in self.screens:
            screen.wire.close()
        self.screens = []

    async def move(self) -> float:
        """Send one command. Returns the seconds until the last socket had its outcome."""
        if self.turn is None:
            await self._play_again()
        assert self.turn is not None
        player, settled = self.seats[self.turn], self._expect_news()
        command = player.choose() | {"token": self.token}
        sent = time.perf_counter()
        player.wire.send(command)
        await settled
        return time.perf_counter() - sent

    def hear(self, screen: Screen, moves: int, token: int, turn: int | None) -> None:
        if screen.moves <= self._moves_before < moves:
            self._behind -= 1
        screen.moves = moves
        if moves >= self.moves:
            self.moves, self.token, self.turn = moves, token, turn
        if not self._behind and self._settled and not self._settled.done():
            self._settled.set_result(None)

    def fail(self, why: str) -> None:
        if self._settled and not self._settled.done():
            self._settled.set_exception(RuntimeError(f"{self.party.path}: {why}"))

    def _expect_news(self) -> "asyncio.Future[None]":
        self._moves_before, self._behind = self.moves, len(self.screens)
        self._settled = asyncio.get_running_loop().create_future()
        return self._settled

    async def _play_again(self) -> None:
        self.games_finished += 1
        self.close()
        self.party = await self.deployment.start_another_game(self.party)
        await self.open()


async def seat(deployment: Deployment, parties: Sequence[Party]) -> list[TableClient]:
    tables = [TableClient(deployment, party) for party in parties]
    for first in range(0, len(tables), 10):
        await asyncio.gather(*(table.open() for table in tables[first : first + 10]))
    return tables


def leave(tables: Sequence[TableClient]) -> None:
    for table in tables:
        table.close()
