"""Garbage collection stops every table, so the young kind is kept short and the full kind rare.

Left alone with 2,000 sockets open, Python pauses 40 ms every second and 300 ms every ten.
"""

import asyncio
import gc
import time

SHARE_OF_TIME = 0.002
SHORTEST_WAIT = 10.0
NEVER = 2**30


def take_over() -> None:
    gc.freeze()  # what start-up loaded is never garbage, so it need not be walked
    young, middle, _full = gc.get_threshold()
    gc.set_threshold(young, middle, NEVER)


async def collect_young() -> None:
    gc.collect(1)


async def collect_all_and_wait() -> None:
    started = time.thread_time()
    gc.collect()
    await asyncio.sleep(max(SHORTEST_WAIT, (time.thread_time() - started) / SHARE_OF_TIME))
