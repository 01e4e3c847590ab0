"""Keeps several games going on one set-up, and breaks things under them."""

import asyncio
import time
from collections import Counter
from random import Random
from typing import NamedTuple

from tests.support.visitor import Visitor, start_game

from . import faults
from .players import Player

PATIENCE = 45  # under the turn timer, which would otherwise hide a stall by playing on
TURN_SECONDS = 60


class Stalled(Exception):
    pass


class Match(NamedTuple):
    path: str
    players: list[Player]

    @property
    def tabs(self):
        return [tab for player in self.players for tab in player.tabs]

    @property
    def is_over(self):
        return all(tab.is_live and tab.socket.is_over for tab in self.tabs)

    @property
    def moves_seen_by_all(self):
        return min(tab.socket.now("moves") if tab.is_live else -1 for tab in self.tabs)

    @property
    def moves_seen_by_any(self):
        return max(tab.socket.now("moves") if tab.socket else 0 for tab in self.tabs)


class Run:
    """The seed fixes the faults and their order. The deals and the timing are the site's own."""

    def __init__(self, rig, seed, tables):
        self.rig, self.random, self._seed, self._tables = rig, Random(seed), seed, tables
        self.matches, self.faults, self.recoveries = [], Counter(), []
        self._tasks = {}  # each plays one match

    def active_players(self):
        return [player for match in self._tasks.values() if not match.is_over for player in match.players]

    async def until(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            for task in self._tasks:
                if task.done():
                    task.result()
            if time.monotonic() > deadline:
                raise Stalled(f"waited {PATIENCE} s for {what}")
            await asyncio.sleep(0.02)

    async def go(self, fault_count):
        try:
            for fault in self._plan(fault_count):
                await self.fill_tables()
                await asyncio.sleep(self.random.uniform(0, 0.5))
                await fault(self)
                self.faults[fault.__name__] += 1
                ended = time.monotonic()
                await self._see_every_table_move(f"every table to move on after {fault.__name__}")
                self.recoveries.append(time.monotonic() - ended)
            for player in self.active_players():
                player.longest_thought = 0.002
            while self.active_players():
                await self._see_every_table_move("the last games to move on")
        finally:
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    async def fill_tables(self):
        for task, match in list(self._tasks.items()):
            if match.is_over:
                task.cancel()
                del self._tasks[task]
        while len(self._tasks) < self._tables:
            match = await self._start_match(Random(f"{self._seed}.{len(self.matches)}"))
            self.matches.append(match)
            self._tasks[asyncio.create_task(self._play(match))] = match
            await self.until(lambda: match.moves_seen_by_all >= 0, "a new table")  # noqa: B023

    def _plan(self, count):
        """Dealt like a pack, so that a short run meets every kind."""
        kinds, plan = faults.IN_A_CLUSTER if self.rig.redis else faults.ANYWHERE, []
        while len(plan) < count:
            plan += self.random.sample(kinds, len(kinds))
        return plan[:count]

    async def _see_every_table_move(self, what):
        before = [(match, match.moves_seen_by_any) for match in self._tasks.values()]
        await self.until(lambda: all(m.is_over or m.moves_seen_by_all > moves for m, moves in before), what)

    async def _start_match(self, random):
        urls = [site.url for site in self.rig.sites]
        people = [
            await Visitor(urls[0]).sign_up(f"Player{len(self.matches)}x{index}")
            for index in range(random.randint(2, 3))
        ]
        path = await start_game(
            people,
            bots=random.randint(3, 4) - len(people),
            length=5 if len(self.matches) % 3 == 2 else 3,  # games from round 5 are rated
            timer=TURN_SECONDS,
        )
        players = [Player(person, path, random.sample(urls, len(urls)), random) for person in people]
        return Match(path, players)

    @staticmethod
    async def _play(match):
        async with asyncio.TaskGroup() as group:
            for player in match.players:
                group.create_task(player.play())
            for tab in match.tabs:
                group.create_task(tab.stay_connected())
