"""How a server tunes the Python interpreter, so that moves are not kept waiting.

Garbage collection stops every table for as long as it takes to walk the objects, which is 300 ms with 2,000
sockets open. So the server collects often, and whenever that has become slow it freezes what survived, which
is then no longer walked. A frozen object is still freed when its last reference goes. Only those that die in
a cycle stay, until everything is walked again at a quiet moment.
"""

import gc
import sys
import time

from games.live.background import Job
from games.live.hub import hub

from .overload import pages

# In seconds. With the default, a thread that renders a page delays a move by 5 ms at each step.
SWITCH_INTERVAL = 0.0005
COLLECT_EVERY = 0.5
SLOW, TOO_SLOW = 0.010, 0.025
THAW_WHEN_QUIET_AFTER, THAW_AFTER = 3600, 24 * 3600
QUIET = 20  # people with a page open, at most
SOONER_AFTER = 50_000  # new objects; at Python's 700, it keeps walking those of moves still under way
NEVER = 2**30


class Collector:
    def __init__(self) -> None:
        self.thawed_at = time.monotonic()

    async def collect(self) -> None:
        is_quiet = len(hub.connections_by_owner) <= QUIET
        if time.monotonic() - self.thawed_at > (THAW_WHEN_QUIET_AFTER if is_quiet else THAW_AFTER):
            self.thawed_at = time.monotonic()
            gc.unfreeze()
        started = time.thread_time()
        gc.collect()
        # Django's requests end in cycles, so it is better to freeze when none is under way.
        if time.thread_time() - started > (SLOW if pages.is_empty else TOO_SLOW):
            gc.freeze()


def take_over() -> list[Job]:
    """Turn off Python's own full collections. Returns the job that must run in their place."""
    sys.setswitchinterval(SWITCH_INTERVAL)
    gc.freeze()
    gc.set_threshold(SOONER_AFTER, NEVER, NEVER)
    return [Job(Collector().collect, COLLECT_EVERY)]
