"""Groups that each play one game under the faults, while a member who is not there is called by a push."""

import asyncio
import time
from contextlib import suppress

from .activity import TROUBLE, Activity
from .players import PatientVisitor
from .results import points_earned

WAIT_FOR_THE_PUSH = 4  # seconds, after which they start, and the call is withdrawn


class Groups(Activity):
    async def sign_up(self):
        names = ("Grandmother", "Grandson", "Cousin")
        *self.players, self.absent = [await PatientVisitor(self.sites[0].url).sign_up(name) for name in names]
        self.phone = self.rig.push_service.new_phone()
        await self.absent.post("/notifications/subscribe/", htmx=True, **self.phone.fields)

    async def keep_running(self):
        host, other = self.players
        while not self.is_last:
            group = await self._insist(
                host, "/groups/new/", "/groups/", group_name=f"Family {len(self.paths)}"
            )
            for member in (other, self.absent):
                await self._insist(member, group, group)
            address, pushes = f"/groups/{group.split('/')[2]}/", len(self.phone.received)
            await self._insist(host, f"{address}rules/", "/groups/", preset="suit-or-rank", length=2)
            table = await self._insist(host, f"{address}play/", "/table/")
            self.paths.append(table)
            await self._insist(other, f"{table}join/", table)
            deadline = time.monotonic() + WAIT_FOR_THE_PUSH
            while len(self.phone.received) == pushes and time.monotonic() < deadline:  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            await self._insist(host, f"{table}start/", table, fill_to=3)
            await asyncio.gather(*(self._finish(player, table) for player in self.players))
            for member in (*self.players, self.absent):  # a person can be in only so many groups
                with suppress(*TROUBLE):
                    await self._anywhere(member).post(f"{address}leave/")

    async def _finish(self, player, table):
        while True:
            with suppress(*TROUBLE):
                return await self._play_at(player, table)
            await asyncio.sleep(0.3)

    def problems(self, ledger):
        yield from self._ends_not_stored(ledger)
        for table in self.paths:
            game = ledger[table]
            people = [index for index, seat in enumerate(game["seats"]) if seat["is_person"]]
            stored, earned = [seat["points"] for seat in game["seats"]], points_earned(game)
            if not game["replays"] or any(stored[index] != earned[index] for index in people):
                yield f"{table}: a group's game does not replay, or not to its points"
        tags = [push.message["tag"] for push in self.phone.received]
        if len(set(tags)) < len(tags):
            yield "a table's opening was pushed twice"
        yield from (f"a push told of no table: {tag}" for tag in tags if tag.split()[1] not in self.paths)
