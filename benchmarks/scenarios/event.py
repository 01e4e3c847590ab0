"""An event's players going to their next table, as their pages do."""

import asyncio
import re
import time
from argparse import Namespace
from collections import Counter
from http import HTTPStatus
from itertools import cycle

from ..deployment import deploy
from ..load import Figures, rounded
from ..pages import get
from ..players import NOW
from ..wire import Wire

PLAYERS, GIVE_UP_AFTER, OPENED_AT_ONCE = 200, 90, 20
MY_TABLE = re.compile(rb'data-leads-to="([^"]+)"')
STEPS = ("told_s", "page_loaded_s", "socket_live_s")


class Phone:
    def __init__(self, port: int, session: str) -> None:
        self.port, self.session = port, session
        self.frames: asyncio.Queue[bytes | None] = asyncio.Queue()

    async def open(self, path: str, until: re.Pattern[bytes]) -> None:
        self.frames, self.address = asyncio.Queue(), f"http://127.0.0.1:{self.port}{path}"
        self.wire = await Wire.open(self.port, path, self.frames.put_nowait, self.session, "fr")
        self.last = await self.next_match(until)

    async def next_match(self, pattern: re.Pattern[bytes]) -> re.Match[bytes]:
        while frame := await self.frames.get():
            if found := pattern.search(frame):
                return found
        raise ConnectionError(f"A socket was closed with {self.wire.close_code}")

    async def go_to_next_table(self, statuses: Counter[int]) -> tuple[float, float, float]:
        """The times at which it was told its table, had the page with its cards, and had a live socket."""
        earlier = self.last[1]
        while (table := (await self.next_match(MY_TABLE))[1]) == earlier:
            pass
        told, headers = time.time(), {"Cookie": f"sessionid={self.session}", "Referer": self.address}
        while (answer := await get(self.port, table.decode(), headers, patience=60)).status != HTTPStatus.OK:
            statuses[answer.status] += 1
            await asyncio.sleep(int(answer.headers.get("refresh", 1)))
        loaded = time.time()
        self.wire.show(table)
        await self.next_match(NOW)
        return told, loaded, time.time()


async def event(options: Namespace) -> Figures:
    """200 players of an event reaching their next table, timed from the end of the break."""
    with deploy(options.processes, options.together) as deployment:
        made = deployment.prepare("events.start", players=max(1, round(PLAYERS * options.scale)))
        phones = [Phone(port, session) for session, port in zip(made["sessions"], cycle(deployment.ports))]
        site, statuses = deployment.sites[0], Counter[int]()
        async with asyncio.timeout(GIVE_UP_AFTER):
            for first in range(0, len(phones), OPENED_AT_ONCE):
                some = phones[first : first + OPENED_AT_ONCE]
                await asyncio.gather(*(phone.open(made["path"], MY_TABLE) for phone in some))
                for phone in some:  # the first heat has warmed the server, as it would have
                    await get(
                        phone.port, phone.last[1].decode(), {"Cookie": f"sessionid={phone.session}"}, 60
                    )
            going = asyncio.gather(*(phone.go_to_next_table(statuses) for phone in phones))
            site.sql("UPDATE games_tournament SET deadline = %s", time.time())
            while not (due := site.sql("SELECT deadline FROM games_tournament WHERE status = 'break'")):  # noqa: ASYNC110
                await asyncio.sleep(0.5)
            times = await going
        for phone in phones:
            phone.wire.close()
    figures: Figures = {"players": len(phones), "pages_refused": statuses.total()}
    for step, moments in zip(STEPS, map(sorted, zip(*times, strict=True)), strict=True):
        half, last = (rounded(moments[index] - due[0][0]) for index in (len(moments) // 2, -1))
        figures[step] = {"half": half, "last": last}
    return figures
