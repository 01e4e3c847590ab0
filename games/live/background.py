"""Starts the loops of a server process: the ticker, the news, and the upkeep of its own sockets."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextvars import Context
from functools import partial
from typing import NamedTuple

from django.db.backends.signals import connection_created

from accounts.presence import NOTED_EVERY
from games import news
from games.errors import OUTAGE, LockedOut
from games.locking import limit_lock_times

from . import periodic, receivers
from .hub import hub
from .relay import relay
from .ticker import ticker

logger = logging.getLogger(__name__)


class Job(NamedTuple):
    """Work that runs again and again. Those named "keep_…" are loops, which end only if they fail."""

    run: Callable[[], Awaitable[object]]
    pause: float  # seconds from the end of one run to the start of the next


def start(more_jobs: Iterable[Job]) -> list[asyncio.Task[None]]:
    """Start the jobs on the running loop. Call it once, and keep the tasks: the loop does not."""
    news.outbox.open()
    connection_created.connect(limit_lock_times)
    jobs = [
        Job(receivers.keep_delivering_local_news, 0),
        Job(hub.keep_checking_changed_users, 0),
        Job(ticker.keep_ticking, 1),
        Job(periodic.ping_connections, 1),
        Job(periodic.catch_up, periodic.CATCH_UP_SECONDS),
        Job(periodic.check_identities, periodic.IDENTITY_SECONDS),
        Job(periodic.refresh_screens, 1),
        Job(periodic.note_presence, NOTED_EVERY),
        Job(periodic.note_arrivals, 0.2),
        Job(periodic.note_newly_online, 0.2),
        *more_jobs,
    ]
    if relay:
        jobs += [
            Job(relay.keep_sending, 1),
            Job(relay.keep_listening, 1),
            Job(partial(relay.subscribe_only_to, hub.groups), 2),
            Job(partial(receivers.keep_delivering_remote_news, relay), 0),
        ]
    # An empty context, so that no job inherits the language or the thread of the request that started it.
    return [asyncio.create_task(_repeat(job), context=Context()) for job in jobs]


async def _repeat(job: Job) -> None:
    while True:
        try:
            await job.run()
        except (*OUTAGE, LockedOut):
            pass  # logged already, by the ticker or where it was raised
        except Exception:
            logger.exception("A background job failed, and will run again")
        await asyncio.sleep(job.pause)
