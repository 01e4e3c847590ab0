"""The servers under test: the settings that ship, rate limits aside, on a throwaway database."""

import asyncio
import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple
from zlib import crc32

from tests.support.servers import ROOT, PostgreSQL, Redis, Site
from tests.support.visitor import Visitor, start_game

from . import usage

TURN_SECONDS = 60


class Party(NamedTuple):
    """Four signed-in people, and the table where they have been dealt a game."""

    path: str
    sessions: list[str]
    first_round: int


class Deployment:
    def __init__(self, sites: list[Site], helpers: list[Redis | PostgreSQL], together: bool) -> None:
        self.sites, self.helpers, self.together = sites, helpers, together
        self.ports: list[int] = [site.port for site in sites]
        self._starting = asyncio.Semaphore(3)  # or short games would keep the queue for pages full

    def ports_for(self, party: Party) -> list[int]:
        """``together`` sends a table's sockets to one process, as the shipped proxy does."""
        return [self.ports[crc32(party.path.encode()) % len(self.ports)]] if self.together else self.ports

    def cpu_ms(self) -> float:
        return usage.cpu_ms(server.process.pid for server in [*self.sites, *self.helpers])

    def rss_kb(self) -> float:
        """Of the site's own processes: PostgreSQL's would each count the memory that they share."""
        return usage.rss_kb(site.process.pid for site in self.sites)

    def restart(self) -> None:
        for site in self.sites:
            site.stop()
            site.start()

    def prepare(self, function: str, **arguments: object) -> Any:
        """Call a function of ``benchmarks.data`` on this database, in a process that is not measured."""
        command = [sys.executable, "-m", "benchmarks.data", function, json.dumps(arguments)]
        environment = self.sites[0].environment
        return json.loads(subprocess.check_output(command, env=environment, cwd=ROOT))

    def deal(self, tables: int, **options: object) -> list[Party]:
        dealt = self.prepare("games.deal_tables", count=tables, turn_seconds=TURN_SECONDS, **options)
        return [Party(*party) for party in dealt]

    def visitor(self, session: str = "") -> Visitor:
        cookies = {"sessionid": session, "csrftoken": "c" * 32} if session else None
        return Visitor(self.sites[0].url, cookies=cookies)

    async def start_another_game(self, party: Party) -> Party:
        visitors = [self.visitor(session) for session in party.sessions]
        async with self._starting:
            path = await start_game(visitors, length=party.first_round, timer=TURN_SECONDS)
        for visitor in visitors:
            await visitor.http.aclose()
        return party._replace(path=path)


@contextmanager
def deploy(processes: int = 0, together: bool = False, prelude: str = "") -> Iterator[Deployment]:
    """One process on SQLite, or else this many on Redis and PostgreSQL."""
    with ExitStack() as stack:
        environment, helpers = {"CRAZY8_RATE_LIMITS": "off", "prelude": prelude}, []
        if processes:
            redis, postgresql = helpers = [stack.enter_context(Redis()), stack.enter_context(PostgreSQL())]
            environment |= {"REDIS_URL": redis.url, "DATABASE_URL": postgresql.url}
        sites = [stack.enter_context(Site(quick=False, **environment))]
        for _other in range(1, processes):
            sites.append(stack.enter_context(Site(sites[0].folder, quick=False, **environment)))
        yield Deployment(sites, helpers, together)
        for site in sites:
            if "Traceback" in site.log:
                raise RuntimeError(f"The server logged an error:\n{site.log}")
