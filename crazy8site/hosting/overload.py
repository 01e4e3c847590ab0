"""Stands in front of Django, which would start a thread for every request however many there were."""

import asyncio
import random
import re
from collections.abc import Awaitable
from contextlib import suppress
from functools import cache, partial
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, parse_cookie
from django.template.loader import render_to_string
from django.utils import translation

from accounts.address_shapes import pattern_for, prefix_of
from crazy8site import api
from games.api.application import answer
from games.api.entry import PREFIX as API_PREFIX
from games.live import polls
from games.live.admission import Gate, Overloaded, Patience, is_likely_a_player

from . import redirects

RETRY_AFTER = (2, 8)  # seconds, chosen at random so that those refused do not all come back together
# Slow work has its own gates, so that it takes no place from a page. With the workers' threads, these keep
# within PostgreSQL's pool of 20 connections.
pages = Gate(at_once=7, patience=Patience(longest_queue=250, seconds=4))
passwords_and_mail = Gate(at_once=3, patience=Patience(longest_queue=200, seconds=60))
analyses = Gate(at_once=2, patience=Patience(longest_queue=200, seconds=110))
static_files = Gate(
    at_once=4, patience=Patience(longest_queue=4000, seconds=60)
)  # a page does not ask again for a script

# A page that is being reloaded goes on polling, so it is turned away quickly, to the busy page. That has no
# scripts, so its own reload, marked by this cookie, costs nothing while it waits.
WAITING_COOKIE, WAITING_PATIENCE = "waiting", Patience(longest_queue=4000, seconds=50)


async def admit(django: ASGIHandler, scope: Any, receive: Any, send: Any) -> None:
    """Pass a request to Django when its turn comes, unless its client has gone or too many are waiting."""
    if status := await polls.quick_status(scope):
        return await (
            _refuse(scope, send) if status is HTTPStatus.SERVICE_UNAVAILABLE else _answer(send, status)
        )
    parts = [await receive()]
    while parts[-1].get("more_body"):
        parts.append(await receive())
    if parts[-1]["type"] == "http.disconnect":
        return None
    body = b"".join(part.get("body", b"") for part in parts)
    gone = asyncio.ensure_future(receive())
    try:
        if scope["path"].startswith(API_PREFIX):
            response = await answer(api.respond, scope, body)
            return await _unless_gone(django.send_response(response, send), gone)
        gate = _gate_for(scope)
        is_waiting = gate is pages and _can_wait_long(scope)
        is_player = gate is pages and is_likely_a_player(scope)
        async with gate.entered(is_player, gone, WAITING_PATIENCE if is_waiting else None):
            # Mail is sent after a form's answer, whose timing must not show that there was any to send.
            serve = partial(_serve, django)
            await (redirects.follow(serve, scope, body, send) if gate is pages else serve(scope, body, send))
    except Overloaded:
        await _refuse(scope, send)
    except ConnectionError:
        pass
    finally:
        gone.cancel()
    return None


async def _serve(django: ASGIHandler, scope: Any, body: bytes, send: Any) -> None:
    """Django is not told of a disconnection. It would abandon the request while its thread ran on: past the
    gate's count, and perhaps with a guest made but their session unsaved."""
    unread = [{"type": "http.request", "body": body}]

    async def receive() -> Any:
        return unread.pop() if unread else await asyncio.Future()  # Django cancels this once it has answered

    await django(scope, receive, send)


async def _unless_gone(sending: Awaitable[None], gone: asyncio.Future[Any]) -> None:
    """A stream ends only when its client does."""
    task = asyncio.ensure_future(sending)
    gone.add_done_callback(lambda _gone: task.cancel())
    with suppress(asyncio.CancelledError):
        await task


def _gate_for(scope: Any) -> Gate:
    path = scope["path"]
    if path.startswith(settings.STATIC_URL):
        return static_files
    if _analysis_paths().fullmatch(path):
        return analyses
    is_slow = scope["method"] == "POST" and path.startswith((prefix_of("account"), prefix_of("report")))
    return passwords_and_mail if is_slow else pages


@cache
def _analysis_paths() -> re.Pattern[str]:
    routes = ("review_analysis", "review_coach", "story")
    return re.compile("|".join(pattern_for(route, slug="[^/]+") + "/" for route in routes))


async def _refuse(scope: Any, send: Any) -> None:
    """A page that was opened tries again by itself. A form must be sent again by its sender."""
    headers, seconds = dict(scope["headers"]), str(random.randint(*RETRY_AFTER))
    extra = {"retry-after": seconds, "content-type": "text/html; charset=utf-8"}
    if _is_navigation(scope):
        extra |= {"refresh": seconds, "set-cookie": f"{WAITING_COOKIE}=1; Max-Age=120; Path=/; SameSite=Lax"}
    page = (
        b"" if b"hx-request" in headers else _busy_page(_language_of(scope), retries=scope["method"] == "GET")
    )
    await _answer(send, HTTPStatus.SERVICE_UNAVAILABLE, extra, page)


async def _answer(
    send: Any, status: HTTPStatus, headers: dict[str, str] | None = None, body: bytes = b""
) -> None:
    fields = {"cache-control": "no-store", "content-length": str(len(body)), **(headers or {})}
    if status is HTTPStatus.NO_CONTENT:
        del fields["content-length"]
    encoded = [(name.encode(), value.encode()) for name, value in fields.items()]
    await send({"type": "http.response.start", "status": status.value, "headers": encoded})
    await send({"type": "http.response.body", "body": body})


def _can_wait_long(scope: Any) -> bool:
    """The busy page's reload can. So can an event's players, who all ask for their next table at once."""
    is_from_an_event = prefix_of("tournament").encode() in dict(scope["headers"]).get(b"referer", b"")
    return _is_navigation(scope) and (is_from_an_event or WAITING_COOKIE in _cookies(scope))


def _is_navigation(scope: Any) -> bool:
    return scope["method"] == "GET" and b"hx-request" not in dict(scope["headers"])


def _cookies(scope: Any) -> dict[str, str]:
    return parse_cookie(dict(scope["headers"]).get(b"cookie", b"").decode("latin-1"))


def _language_of(scope: Any) -> str:
    request = HttpRequest()
    request.COOKIES = _cookies(scope)
    request.META["HTTP_ACCEPT_LANGUAGE"] = (
        dict(scope["headers"]).get(b"accept-language", b"").decode("latin-1")
    )
    return translation.get_language_from_request(request)


@cache
def _busy_page(language: str, retries: bool) -> bytes:
    with translation.override(language):
        return render_to_string("busy.html", {"language": language, "retries": retries}).encode()
