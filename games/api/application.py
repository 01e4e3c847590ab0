"""Serves the API's requests in turn, so that any number of programs take a bounded share of the server."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from io import BytesIO
from typing import Any

from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from games.errors import TooFast
from games.live.admission import Gate, Overloaded, Patience
from games.live.hub import hub
from games.live.workers import query_workers, writing_workers
from games.screens.room import TableScreen

from .entry import PREFIX, refusal

REST_WHILE_PEOPLE_PLAY = 2  # times as long as the last request took
LONGEST_REST = 1  # seconds


class PacedGate:
    """Takes one request at a time. While anyone has a page open, it rests after each."""

    def __init__(self) -> None:
        self._gate = Gate(at_once=1, patience=Patience(longest_queue=2000, seconds=25))
        self._rests_until = 0.0

    @asynccontextmanager
    async def entered(self) -> AsyncIterator[None]:
        async with self._gate.entered(is_player=False):
            await asyncio.sleep(self._rests_until - time.monotonic())
            began = time.monotonic()
            yield
            if hub.connections_by_owner:
                now = time.monotonic()
                self._rests_until = now + min(REST_WHILE_PEOPLE_PLAY * (now - began), LONGEST_REST)


# Separate, so that a table at which people wait is not served behind a ladder's games or a download.
_watched_tables, _other_programs, _public_data = PacedGate(), PacedGate(), PacedGate()


async def answer(respond: Callable[[HttpRequest], HttpResponse], scope: Any, body: bytes) -> HttpResponse:
    """On a worker, since Django would start a thread and open a connection, which cost more than a move."""
    slug = scope["path"].removeprefix(f"{PREFIX}tables/").partition("/")[0]
    gate = _watched_tables if TableScreen(slug) in hub.rooms else _other_programs

    def in_its_own_language() -> HttpResponse:
        with translation.override(translation.get_language()):  # which the worker must not keep
            return respond(ASGIRequest(scope, BytesIO(body)))

    try:
        async with (gate if b"authorization" in dict(scope["headers"]) else _public_data).entered():
            return await (writing_workers if scope["method"] == "POST" else query_workers).run(
                in_its_own_language
            )
    except Overloaded:
        return refusal(TooFast("busy", _("The site is having trouble. Try again in a moment."), 5))
