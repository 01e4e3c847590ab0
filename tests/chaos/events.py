"""Events that run one after another under the faults. Their organiser only starts them."""

import asyncio
import json
from collections import Counter
from contextlib import suppress

from tests.support.visitor import attribute

from .activity import TROUBLE, Activity
from .players import PatientVisitor
from .results import points_earned, turns_of

PLAYERS, HEATS, GAME_SECONDS = 7, 3, 6
FORM = {"heats": HEATS, "minutes": 3, "preset": "suit-or-rank", "length": 2, "timer": 60}


class Events(Activity):
    """It remembers every result that a player was shown."""

    async def sign_up(self):
        names = ["Organiser", *(f"Entrant{chr(97 + n) * 3}" for n in range(PLAYERS))]
        self.organiser, *self.players = [
            await PatientVisitor(self.sites[0].url).sign_up(name) for name in names
        ]

    async def keep_running(self):
        while not self.is_last:
            path = await self._insist(
                self.organiser, "/events/new/", "/events/", title=f"Event {len(self.paths)}", **FORM
            )
            self.paths.append(path)
            for player in self.players:
                await self._insist(player, path, path)
            await self._shorten_games(path)
            await self._insist(self.organiser, f"{path}control/", path, do="start")
            await asyncio.gather(*(self._take_part(player, path) for player in self.players))

    async def _shorten_games(self, path):
        """To less than the form offers, so that some are won and others run out of time."""
        shorten = "UPDATE games_tournament SET game_seconds = %s WHERE slug = %s"
        while True:
            with suppress(Exception):  # whatever a faulty database raises
                return await asyncio.to_thread(self.sites[0].sql, shorten, GAME_SECONDS, path.split("/")[2])
            await asyncio.sleep(0.3)

    async def _take_part(self, player, path):
        while True:
            with suppress(*TROUBLE):
                if not (table := await self._next_table(player, path)):
                    return
                await self._play_at(player, table)
            await asyncio.sleep(0.3)

    async def _next_table(self, player, path):
        """None once the event is over."""
        page = await self._anywhere(player).socket(path)
        try:
            await page.until(lambda: "my_entry" in page.regions)
            await page.until(
                lambda: (
                    "data-leads-to" in page.regions["my_entry"]
                    or 'class="box final"' in page.regions["leaders"]
                )
            )
            return attribute(page.regions["my_entry"], "data-leads-to")
        finally:
            page.connection.transport.abort()

    def problems(self, ledger):
        stored = json.loads(self.sites[0].run("from tests.chaos.ledger import print_events; print_events()"))
        for path in self.paths:
            yield from (f"{path}: {problem}" for problem in _wrong_in(stored[path], ledger))
        yield from self._ends_not_stored(ledger)


def _wrong_in(event, ledger):
    if (event["status"], sorted(event["heats"])) != ("finished", [str(n) for n in range(1, HEATS + 1)]):
        yield f"the event is {event['status']}, with heats {sorted(event['heats'])}"
    earned = Counter()
    for heat, tables in event["heats"].items():
        seated = [entry for entries in tables.values() for entry in entries if entry]
        if len(set(seated)) < len(seated):
            yield f"heat {heat} seated someone twice"
        if len(set(seated)) < PLAYERS:
            yield f"heat {heat} left someone out"
        for table, entries in tables.items():
            game = ledger[table]
            if game["status"] not in ("won", "time_up") or not game["replays"]:
                yield f"{table} is {game['status']}, or does not replay"
                continue
            if _counts(game, [ledger[one] for one in tables]):
                for entry, points in zip(entries, points_earned(game), strict=True):
                    earned[str(entry)] += points
    if Counter(event["points"]) != earned:
        yield f"the standings are {event['points']}, where the replayed games give {dict(earned)}"


def _counts(game, heat):
    """Once around is enough if the heat got going, and two people played in it."""
    got_going = any(one["status"] == "won" or len(turns_of(one)) >= 3 * len(one["seats"]) for one in heat)
    people = {
        (index, move["seat"])
        for index, one in enumerate(heat)
        for move, (_number, by, _at) in zip(one["record"]["moves"], one["rows"], strict=True)
        if by == "player"
    }
    went_around = game["status"] == "won" or len(turns_of(game)) >= len(game["seats"])
    return got_going and went_around and len(people) > 1
