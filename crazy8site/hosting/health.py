"""Answers /healthz ahead of Django, whose host check and redirect to HTTPS would turn a local probe away."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer
from django.db import connection
from django.db.backends.signals import connection_created

from games.errors import DATABASE_TROUBLE
from games.live.outages import outage_watch
from games.live.workers import Workers
from games.models import Game

from . import storage_faults
from .storage_faults import Fault

PATH = "/healthz"
ALIVE_PATH = "/healthz/alive"  # answers as long as the process runs
PATIENCE = 3.0

# A thread of its own, so that probes of a frozen database hold up nothing else.
_prober = Workers("health", 1)
# Here, since only a server loads this module: a command reports its own errors.
connection_created.connect(storage_faults.watch)
logging.getLogger("django.request").addFilter(storage_faults.shorten_known_failures)


async def application(scope: Any, receive: Any, send: Any) -> None:
    failing = await failing_parts() if scope["path"] == PATH else []
    headers = [(b"content-type", b"text/plain; charset=utf-8"), (b"cache-control", b"no-store")]
    text = f"failing: {', '.join(failing)}\n" if failing else "ok\n"
    await send({"type": "http.response.start", "status": 503 if failing else 200, "headers": headers})
    await send({"type": "http.response.body", "body": text.encode()})


async def failing_parts() -> list[str]:
    database, layer = await asyncio.gather(_works(lambda: _prober.run(_use_database)), _works(_broadcast))
    parts = {"database": database, "channel layer": layer, "ticker": outage_watch.is_healthy}
    parts |= {fault.value: fault not in storage_faults.present for fault in Fault}
    return [name for name, works in parts.items() if not works]


async def _works(probe: Callable[[], Awaitable[None]]) -> bool:
    try:
        await asyncio.wait_for(probe(), PATIENCE)
    except Exception:  # the ticker and the relay log the cause
        return False
    return True


def _use_database() -> None:
    Game.objects.exists()
    if Fault.UNWRITABLE in storage_faults.present:
        with suppress(*DATABASE_TROUBLE):  # the fault stays listed
            storage_faults.try_writing()
    connection.close()  # one kept since before an outage would fail a probe made after it


async def _broadcast() -> None:
    layer: Any = get_channel_layer()
    await layer.group_send("health", {"type": "probe"})
