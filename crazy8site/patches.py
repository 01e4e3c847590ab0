"""Every use that the site makes of a library's internals, each with its reason.

tests/test_patches.py has a test for each, which fails when the library changes. This module imports nothing
of ours, so any layer may use it.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db.utils import DatabaseErrorWrapper
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CSRF_SECRET_LENGTH

if TYPE_CHECKING:
    from accounts.models import User

# Daphne and Twisted


def use_monotonic_timers(reactor: Any) -> None:
    """Twisted's timers go by the wall clock, so they would stop if that were set back."""
    reactor.seconds = time.monotonic


def notice_reset_connections(reactor: Any) -> None:
    """When a client's last data and its reset arrive together, uvloop stops polling it and tells nobody.

    The next attempt to poll it raises, which would otherwise reach whoever was writing to it.
    """
    from twisted.internet.main import CONNECTION_LOST

    def disconnect(transport: Any) -> None:
        if transport.connected:
            reactor._disconnectSelectable(transport, CONNECTION_LOST, False)

    def poll_or_disconnect(poll: Callable[[Any], None], transport: Any) -> None:
        try:
            poll(transport)
        except RuntimeError:
            reactor.callLater(0, disconnect, transport)

    reactor.addReader = partial(poll_or_disconnect, reactor.addReader)
    reactor.addWriter = partial(poll_or_disconnect, reactor.addWriter)


def use_protocols(server: Any, http_channel: type, socket: type) -> None:
    """Daphne reads a whole body, however large or slow, and has no option for another kind of connection."""
    server.http_factory.protocol, server.ws_factory.protocol = http_channel, socket


def write_at_once(transport: Any, data: bytes) -> None:
    """Twisted first asks the system whether it may write, which takes longer than the writing."""
    is_clear = transport.connected and not (transport.dataBuffer or transport._tempDataLen)
    sent = transport.writeSomeData(data) if is_clear else 0
    if sent != len(data):  # Twisted sends the rest, or meets the same error and closes the connection
        transport.write(data[sent:] if isinstance(sent, int) else data)


def free_without_collection(socket: Any) -> None:
    """A closed socket's two futures refer back to it, so only a slow, full collection would free it."""
    socket.is_open = socket.is_closed = None


def is_reading_a_body(channel: Any) -> bool:
    """Twisted has no public way to ask whether more of a request's body is to come."""
    return bool(channel._transferDecoder)


# Channels


class UnblockedConsumer(AsyncWebsocketConsumer):
    """Channels waits on its one database thread before every frame, so a slow query would delay each move."""

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """It joins no channel, so it needs no task for each frame, as Channels would make."""
        self.scope, self.base_send = scope, send
        with suppress(StopConsumer):
            while True:
                await self.dispatch(await receive())

    async def dispatch(self, message: Any) -> None:
        await getattr(self, get_handler_name(message))(message)

    async def websocket_disconnect(self, message: Any) -> None:
        raise StopConsumer


# Django


def run_after_sending(response: HttpResponse, work: Callable[[], None]) -> None:
    """Django has no hook for after one response. It calls these before closing the database connection."""
    response._resource_closers.append(work)  # type: ignore[attr-defined]


def wrap_database_errors(connection: Any, wrapper: type[DatabaseErrorWrapper]) -> None:
    """An execute wrapper would miss the errors of fetching and of committing, which a bad disk causes."""
    connection.wrap_database_errors = wrapper(connection)


def keep_csrf_secret(request: HttpRequest, **kwargs: Any) -> None:
    """Undo Django's change of the CSRF secret at login, so that pages from before it still work.

    Becoming a guest is a login, and Back then shows a page from before it. The change guards against someone
    who knew the old secret, whom the check of the Origin header and SameSite cookies also stop.
    """
    secret = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
    if len(secret) == CSRF_SECRET_LENGTH and secret.isascii() and secret.isalnum():
        request.META["CSRF_COOKIE"] = secret


# allauth, which can be imported only once Django is set up


def count_attempt(request: HttpRequest, action: str, key: str) -> Callable[[], None] | None:
    """None over the limit. Otherwise a way to take the attempt back, which the public limiter lacks."""
    from allauth.core.internal import ratelimit

    usage = ratelimit.consume(request, app="allauth.account", action=action, key=key)
    return usage.rollback if usage else None


def forget_attempts(request: HttpRequest, action: str, key: str) -> None:
    from allauth.core.internal import ratelimit

    ratelimit.clear(request, app="allauth.account", action=action, key=key)


def mail_reset_links(request: HttpRequest, email: str, users: "list[User]") -> None:
    """allauth's form can only mail every account at an address, and only before the answer."""
    from allauth.account.internal.flows.password_reset import request_password_reset

    request_password_reset(request, email, users, None)
