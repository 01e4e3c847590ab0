"""How a server tunes the Python interpreter, so that moves are not kept waiting.

Garbage collection stops every table. Left alone with 2,000 sockets open, Python pauses for 40 ms every second
and for 300 ms every ten. So the server collects young objects often, which keeps each pause short, and runs
a full collection only as often as a fixed share of its time allows.
"""

import asyncio
import gc
import sys
import time

from games.live.background import Job

SWITCH_INTERVAL = (
    0.0005  # seconds; with the default, a thread rendering a page delays a move 5 ms at each step
)
YOUNG_EVERY = 0.25  # seconds
YOUNG_SOONER_AFTER = 50_000  # new objects; at Python's 700, it keeps walking those of moves still under way
FULL_SHARE_OF_TIME = 0.002
FULL_AT_MOST_EVERY = 10.0  # seconds
NEVER = 2**30


def take_over() -> list[Job]:
    """Turn off Python's own full collections. Returns the jobs that must run in their place."""
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.freeze()  # what start-up loaded is never garbage, so it need not be walked
    _young, middle, _full = gc.get_threshold()
    gc.set_threshold(YOUNG_SOONER_AFTER, middle, NEVER)
    return [Job(_collect_young, YOUNG_EVERY), Job(_collect_all_and_wait, 0)]


async def _collect_young() -> None:
    gc.collect(1)


async def _collect_all_and_wait() -> None:
    started = time.thread_time()
    gc.collect()
    await asyncio.sleep(max(FULL_AT_MOST_EVERY, (time.thread_time() - started) / FULL_SHARE_OF_TIME))
