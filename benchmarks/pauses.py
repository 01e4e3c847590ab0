"""Times the pauses of a server's event loop, from inside it."""

import asyncio
import re
import time

PRELUDE = "from benchmarks import pauses; pauses.watch()"
STEP, NOTED_FROM = 0.005, 0.01


def watch() -> None:
    from crazy8site.hosting import tuning
    from games.live.background import Job

    take_over = tuning.take_over
    tuning.take_over = lambda: [*take_over(), Job(_keep_timing, 0)]


async def _keep_timing() -> None:
    while True:
        before = time.monotonic()
        await asyncio.sleep(STEP)
        if (late := time.monotonic() - before - STEP) > NOTED_FROM:
            print(f"paused for {1000 * late:.0f} ms", flush=True)


def noted_in(log: str) -> list[int]:
    return [int(ms) for ms in re.findall(r"paused for (\d+) ms", log)]
