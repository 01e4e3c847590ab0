"""A program that plays one game after another under the faults, and sends every move twice."""

import asyncio
import json
from collections import defaultdict
from contextlib import suppress

from games.engine import read_record
from games.engine.record import move_as_json, steps
from tests.support.running_programs import api_client, new_program, stream_of

from .activity import TROUBLE, Activity

TABLE = {"against": ["normal"] * 3, "first_round": 2, "turn_seconds": 120}


def _position(hand, pile, hand_sizes, drew):
    return json.dumps([sorted(hand), pile, list(hand_sizes), drew])


class Programs(Activity):
    async def sign_up(self):
        _owner, self.token = await new_program(self.sites[0])
        self.shown, self.accepted = defaultdict(set), defaultdict(list)  # by table

    async def keep_running(self):
        while True:
            with suppress(*TROUBLE):
                if await self._follow_a_stream():
                    return
            await asyncio.sleep(0.3)

    async def _follow_a_stream(self):
        """It reads from one process and writes to any. Returns whether it has played its last game."""
        reading, writing = (api_client(self.random.choice(self.sites), self.token) for _client in range(2))
        async with reading, writing, stream_of(reading) as next_line:
            while line := await next_line():
                if line["type"] == "table" and line["view"]:
                    await self._answer(writing, line)
                if line.get("tables") == [] or line.get("status") in ("over", "gone"):
                    if self.is_last:
                        return True
                    (await writing.post("tables", json=TABLE)).raise_for_status()
        return False

    async def _answer(self, api, table):
        view = table["view"]
        position = _position(view["hand"], view["pile"], view["hand_sizes"], view["drew"])
        self.shown[table["url"]].add((view["seat"], position))
        if table["legal"]:
            await asyncio.sleep(self.random.uniform(0, 0.3))
            move = table["legal"][0]
            for _twice in range(2):
                answer = await api.post(
                    f"tables/{table['id']}/moves", json=move | {"position": table["position"]}
                )
                if answer.status_code != 409 and answer.raise_for_status() and move["do"] != "announce":
                    self.accepted[table["url"]].append(json.dumps([position, move]))

    def problems(self, ledger):
        self.paths = list(self.shown)
        for table, shown in self.shown.items():
            record, (seat, _any) = read_record(json.dumps(ledger[table]["record"]).encode()), min(shown)
            states = [record.start(), *(step.state for step in steps(record))]
            true = [_position(one.hands[seat], one.pile, map(len, one.hands), one.drew) for one in states]
            logged = [
                json.dumps([at, move_as_json(move)]) for at, move in zip(true, record.moves, strict=False)
            ]
            if not ledger[table]["replays"] or not {position for _seat, position in shown} <= set(true):
                yield f"{table}: a program was shown a position that the log does not hold"
            if any(self.accepted[table].count(one) > logged.count(one) for one in self.accepted[table]):
                yield f"{table}: a program's move was accepted twice, or accepted and lost"
