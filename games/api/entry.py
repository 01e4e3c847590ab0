"""How a request reaches the API: in its turn, with no session, and with every error as JSON."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from http import HTTPStatus
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import resolve
from django.utils.translation import gettext_lazy as _

from games.errors import DATABASE_TROUBLE, RequestError, TooFast
from games.live.admission import Gate, Overloaded, Patience
from games.live.hub import hub
from games.locking import retrying
from games.screens.room import TableScreen

PREFIX = "/api/v1/"
REST_WHILE_PEOPLE_PLAY = 7  # times as long as the last request took


class PacedGate(Gate):
    """Takes one request at a time. While anyone has a page open, it rests after each."""

    def __init__(self) -> None:
        super().__init__(at_once=1, patience=Patience(longest_queue=2000, seconds=25))
        self.rests_until = 0.0

    async def pass_through(self, turn: AsyncExitStack) -> None:
        await turn.enter_async_context(self.entered(is_player=False))
        await asyncio.sleep(self.rests_until - time.monotonic())
        turn.callback(self._begin_rest, time.monotonic())

    def _begin_rest(self, began: float) -> None:
        now = time.monotonic()
        if hub.connections_by_owner:
            self.rests_until = now + min(REST_WHILE_PEOPLE_PLAY * (now - began), 1)


# Separate, so that a table at which people wait is not served behind a ladder's games or a download.
_watched_tables, _other_programs, _public_data = PacedGate(), PacedGate(), PacedGate()


async def admit(django: Callable[..., Awaitable[None]], scope: Any, receive: Any, send: Any) -> None:
    """A request's turn ends with the first part of its answer, since a stream goes on for hours."""
    slug = scope["path"].removeprefix(f"{PREFIX}tables/").partition("/")[0]
    gate = _watched_tables if TableScreen(slug) in hub.rooms else _other_programs
    async with AsyncExitStack() as turn:

        async def send_and_end_turn(message: Any) -> None:
            if message["type"] == "http.response.body":
                await turn.aclose()
            await send(message)

        try:
            await (gate if b"authorization" in dict(scope["headers"]) else _public_data).pass_through(turn)
        except Overloaded:
            busy = refusal(TooFast("busy", _("The site is having trouble. Try again in a moment."), 5))
            headers = [(name.encode(), value.encode()) for name, value in busy.items()]
            await send({"type": "http.response.start", "status": busy.status_code, "headers": headers})
            await send({"type": "http.response.body", "body": busy.content})
        else:
            await django(scope, receive, send_and_end_turn)


def call_route(request: HttpRequest) -> HttpResponse:
    if request.path_info in (PREFIX, f"{PREFIX}docs"):
        return redirect("api")
    request.user = AnonymousUser()
    try:
        match = resolve(request.path_info, "games.api.routes")
        response: HttpResponse = retrying(partial(match.func, request, **match.kwargs))
    except Http404:
        return error(HTTPStatus.NOT_FOUND, "not_found", _("There is nothing at this address."))
    except RequestError as refused:
        return refusal(refused)
    except DATABASE_TROUBLE:
        return error(
            503, "outage", _("The site is having trouble. Try again in a moment."), {"Retry-After": "5"}
        )
    return response


def as_json_if_an_error(response: HttpResponse) -> HttpResponse:
    """For the refusals that Django or the site's middleware write as text."""
    if response.status_code < HTTPStatus.BAD_REQUEST or isinstance(response, JsonResponse):
        return response
    code = "too_large" if response.status_code == 413 else HTTPStatus(response.status_code).name.lower()
    allowed = {"Allow": response["Allow"]} if "Allow" in response else {}
    return error(response.status_code, code, response.text, allowed)


def refusal(refused: RequestError) -> HttpResponse:
    headers = {"WWW-Authenticate": "Bearer"} if refused.status == HTTPStatus.UNAUTHORIZED else {}
    if isinstance(refused, TooFast):
        headers["Retry-After"] = str(refused.retry_after)
    return error(refused.status, refused.code, refused.message, headers)


def error(status: int, code: str, message: object, headers: dict[str, str] | None = None) -> HttpResponse:
    body = {"code": code, "message": str(message)}
    return JsonResponse(body, status=status, headers=headers, json_dumps_params={"ensure_ascii": False})
