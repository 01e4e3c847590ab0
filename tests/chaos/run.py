"""Keeps several games going on one set-up, and breaks things under them."""

import asyncio
import time
from collections import Counter
from random import Random

from .events import Events
from .groups import Groups
from .matches import start_match
from .programs import Programs

PATIENCE = 45  # under the longest turn timer, which would otherwise hide a stall by playing on


class Stalled(Exception):
    pass


class Run:
    """The seed fixes the faults and their order. The deals and the timing are the site's own."""

    def __init__(self, rig, seed, scale):
        self.rig, self.random, self._seed, self.scale = rig, Random(seed), seed, scale
        self.matches, self.faults, self.recoveries = [], Counter(), []
        self.outages = []  # the faults during which nobody could move, on any process
        self._tasks = {}  # each plays one match
        self.activities = [
            kind(rig, Random(f"{seed}.{kind.__name__}")) for kind in (Events, Groups, Programs)
        ]

    def active_players(self):
        return [player for match in self._tasks.values() if not match.is_over for player in match.players]

    async def until(self, condition, what, patience=PATIENCE):
        deadline = time.monotonic() + patience
        while not condition():
            for task in self._tasks:
                if task.done():
                    task.result()
            if time.monotonic() > deadline:
                raise Stalled(f"waited {patience} s for {what}")
            await asyncio.sleep(0.02)

    async def go(self, kinds, fault_count):
        for activity in self.activities:
            activity.is_last = not self.scale.has_activities
            await activity.sign_up()
        activities = asyncio.gather(*(activity.keep_running() for activity in self.activities))
        try:
            await self.fill_tables()
            for fault in self._plan(kinds, fault_count):
                await self.fill_tables()
                await asyncio.sleep(self.random.uniform(0, 0.5))
                await fault(self)
                self.faults[fault.__name__] += 1
                ended = time.monotonic()
                await self._see_every_table_move(f"every table to move on after {fault.__name__}")
                self.recoveries.append(time.monotonic() - ended)
            for activity in self.activities:
                activity.is_last = True
            for player in self.active_players():
                player.hurry()
            while self.active_players():
                await self._see_every_table_move("the last games to move on")
            await self.until(
                activities.done, "the last event, group and program to finish", patience=2 * PATIENCE
            )
            activities.result()
        finally:
            for task in (*self._tasks, activities):
                task.cancel()
            await asyncio.gather(*self._tasks, activities, return_exceptions=True)

    async def fill_tables(self):
        for task, match in list(self._tasks.items()):
            if match.is_over:
                task.cancel()
                del self._tasks[task]
        while len(self._tasks) < self.scale.tables:
            number, timed = len(self.matches), sum(match.is_timed for match in self._tasks.values())
            turn_seconds = self.scale.turn_seconds if timed < self.scale.tables / 3 else None
            match = await start_match(self.rig.sites, number, turn_seconds, Random(f"{self._seed}.{number}"))
            self.matches.append(match)
            self._tasks[asyncio.create_task(self._play(match))] = match
            await self.until(lambda: match.moves_seen_by_all >= 0, "a new table")  # noqa: B023

    def _plan(self, kinds, count):
        """Dealt like a pack, so that a short run meets every kind."""
        plan = []
        while len(plan) < count:
            plan += self.random.sample(kinds, len(kinds))
        return plan[:count]

    async def _see_every_table_move(self, what):
        before = [(match, match.moves_seen_by_any) for match in self._tasks.values()]
        await self.until(lambda: all(m.is_over or m.moves_seen_by_all > moves for m, moves in before), what)

    @staticmethod
    async def _play(match):
        async with asyncio.TaskGroup() as group:
            for player in match.players:
                group.create_task(player.play())
            for tab in match.tabs:
                group.create_task(tab.stay_connected())
