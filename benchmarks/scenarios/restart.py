"""A restart under many open pages."""

import asyncio
import time
from argparse import Namespace
from collections import Counter
from itertools import cycle

from .. import usage
from ..deployment import TURN_SECONDS, Deployment, deploy
from ..load import Figures, rounded
from ..pages import Page, get

TABLES, TIMER_SECONDS, GIVE_UP_AFTER = 500, 30, 150
OPENED_AT_ONCE = 40


async def restart(options: Namespace) -> Figures:
    """2,000 pages coming back after a restart."""
    with deploy(options.processes, options.together) as deployment:
        statuses: Counter[int] = Counter()
        pages = [
            Page(port, party.path, session, statuses)
            for party in deployment.deal(max(1, round(TABLES * options.scale)))
            for session, port in zip(party.sessions, cycle(deployment.ports_for(party)))
        ]
        tasks = []
        try:
            for first in range(0, len(pages), OPENED_AT_ONCE):
                some = pages[first : first + OPENED_AT_ONCE]
                tasks += [asyncio.create_task(page.stay_open()) for page in some]
                await _all_live(some, since=0)
            statuses.clear()
            return await _measure(deployment, pages) | {"http_statuses": dict(sorted(statuses.items()))}
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def _measure(deployment: Deployment, pages: list[Page]) -> Figures:
    """Times run from when the old server is told to stop, so they include the new one's start."""
    site, stopped, stopped_at = deployment.sites[0], time.monotonic(), time.time()
    await asyncio.gather(*(asyncio.to_thread(one.stop) for one in deployment.sites))
    site.sql(
        "UPDATE games_lobby SET turn_seconds = %s", TIMER_SECONDS
    )  # opening the pages took too long for it
    site.sql("UPDATE games_game SET due_at = due_at - %s", TURN_SECONDS - TIMER_SECONDS)
    await asyncio.gather(*(asyncio.to_thread(one.start) for one in deployment.sites))
    listening = time.monotonic()
    back = asyncio.create_task(_all_live(pages, since=stopped))
    most_threads, probes, slowest_probe = 0, Counter[int](), 0.0
    while not back.done():
        asked = time.monotonic()
        probes[(await get(site.port, "/healthz", {}, patience=10)).status] += 1
        slowest_probe = max(slowest_probe, time.monotonic() - asked)
        most_threads = max(most_threads, *(usage.threads(one.process.pid) for one in deployment.sites))
        await asyncio.wait([back], timeout=0.25)
    timeouts = "SELECT count(*) FROM games_move WHERE \"by\" = 'timeout' AND at > %s"
    [(timed_out,)] = site.sql(timeouts, stopped_at)
    stored = dict(site.sql("SELECT slug, move_count FROM games_game JOIN games_lobby ON id = lobby_id"))
    times = sorted(page.live_since - stopped for page in pages if page.live_since > stopped)
    return {
        "pages": len(pages),
        "pages_live": len(times),
        "pages_showing_the_stored_table": sum(
            page.moves == stored[page.path.split("/")[2]] for page in pages
        ),
        "listening_after_s": rounded(listening - stopped),
        "half_back_after_s": rounded(times[len(times) // 2]) if times else None,
        "last_back_after_s": rounded(times[-1]) if times else None,
        "most_threads": most_threads,
        "healthz_statuses": dict(probes),
        "slowest_healthz_s": rounded(slowest_probe),
        "turns_timed_out": timed_out,
    }


async def _all_live(pages: list[Page], since: float) -> None:
    deadline = time.monotonic() + GIVE_UP_AFTER
    while time.monotonic() < deadline and not all(page.live_since > since for page in pages):  # noqa: ASYNC110
        await asyncio.sleep(0.05)
