"""Starts everything that a server process does besides answering."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextvars import Context
from functools import partial

from crazy8site.hosting import tuning
from games import news as broadcast
from games.lobbies import housekeeping
from games.people import retention
from games.play import clocks
from games.play.commit import OUTAGE
from games.play.table import Table

from . import periodic
from .hub import hub
from .ticker import ticker
from .workers import query_workers

logger = logging.getLogger(__name__)
_tasks: list[asyncio.Task[None]] = []


def start() -> None:
    """Call it on the running loop. Only the first call counts."""
    if _tasks:
        return
    tuning.take_over()
    loop = asyncio.get_running_loop()
    broadcast.deliver = partial(_hand_to_loop, loop)
    # Each job, and the seconds between its runs. The "keep" jobs return only if they fail.
    jobs: list[tuple[Callable[[], Awaitable[object]], float]] = [
        (hub.keep_delivering, 0),
        (hub.keep_checking_changed_users, 0),
        (ticker.keep_ticking, 1),
        (tuning.collect_young, 0.25),
        (tuning.collect_all_and_wait, 0),
        (periodic.keep_connections_alive, 1),
        (periodic.catch_up, periodic.CATCH_UP_SECONDS),
        (periodic.renew_subscriptions, 2),
        (periodic.check_identities, periodic.IDENTITY_SECONDS),
        (periodic.note_presence, 10),
        (periodic.refresh_front_page, periodic.FRONT_PAGE_SECONDS),
        (partial(query_workers.run, housekeeping.sweep), 5),
        (partial(query_workers.run, retention.delete_expired), 3600),
    ]
    if hub.relay:
        jobs += [(hub.relay.keep_sending, 1), (hub.relay.keep_listening, 1)]
    _tasks.extend(loop.create_task(_repeat(job, pause), context=Context()) for job, pause in jobs)


def _hand_to_loop(loop: asyncio.AbstractEventLoop, news: broadcast.News) -> None:
    if not loop.is_closed():
        loop.call_soon_threadsafe(_publish, news)


def _publish(news: broadcast.News) -> None:
    hub.publish(news)
    if isinstance(news, Table):
        ticker.expect(clocks.due_at(news))


async def _repeat(job: Callable[[], Awaitable[object]], pause: float) -> None:
    while True:
        try:
            await job()
        except OUTAGE:
            pass  # the ticker reports it
        except Exception:
            logger.exception("A background job failed, and will run again")
        await asyncio.sleep(pause)
