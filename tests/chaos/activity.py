"""What goes on beside the matches, by people who ask again until they are answered."""

import asyncio
from contextlib import suppress

import httpx

from .players import LINE_LOST

TROUBLE = (*LINE_LOST, httpx.HTTPError, TimeoutError)


class Activity:
    """A subclass has ``sign_up``, ``keep_running`` until ``is_last``, and ``problems``."""

    def __init__(self, rig, random):
        self.rig, self.sites, self.random = rig, rig.sites, random
        self.paths, self.ends_seen, self.is_last = [], {}, False

    def _anywhere(self, visitor):
        return visitor.at(self.random.choice(self.sites).url)

    async def _insist(self, visitor, path, leading_to, **form):
        """As an impatient person would. Returns where the form leads."""
        while True:
            with suppress(*TROUBLE):
                location = (await self._anywhere(visitor).post(path, **form)).headers.get("location", "")
                if location.startswith(leading_to):
                    return location
            await asyncio.sleep(0.3)

    async def _play_at(self, player, table):
        socket = await self._anywhere(player).socket(table)
        try:
            while not socket.is_over:
                await socket.move()
                await asyncio.sleep(self.random.uniform(0, 0.2))
            self.ends_seen[table] = socket.now("moves")
        finally:
            socket.connection.transport.abort()

    def _ends_not_stored(self, ledger):
        for table, moves in self.ends_seen.items():
            if ledger[table]["move_count"] != moves:
                yield f"{table}: it was shown to end at move {moves}, and is stored otherwise"
