"""The consumer behind every socket. A browser tab keeps one, and tells it which screen to show.

The server sends regions of HTML, ``queued``, ``showing ADDRESS``, ``ping VALUE`` and ``error CODE SENTENCE``.
The page sends ``show ADDRESS``, ``pong VALUE``, ``hidden``, ``visible`` and the commands of play/commands.py.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from autobahn.exception import Disconnected
from channels.exceptions import StopConsumer
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from crazy8site.patches import UnblockedConsumer
from games import access
from games.errors import (
    DATABASE_TROUBLE,
    Conflict,
    LockedOut,
    Malformed,
    RequestError,
    TooFast,
    no_such_table,
)
from games.play import storage
from games.play.commands import Command, parse_command
from games.play.commit import Change
from games.play.handlers import apply_command
from games.screens.screen import Visit, live_page_at, screen_at

from .admission import Overloaded, connects, is_likely_a_player
from .commit_queue import commit_queue
from .connection import CloseCode, Connection
from .handshake import is_outdated, read_handshake
from .hub import hub
from .identity import identify
from .rooms import TableRoom
from .workers import query_workers

SOCKETS_A_USER, SOCKETS_AN_ADDRESS = 12, 200  # on each process; addresses count only for visitors
MESSAGES_A_SECOND, MESSAGE_BURST = 20, 40
LONGEST_ADDRESS = 200


class ScreenConsumer(UnblockedConsumer):
    """Finds out who is connecting, puts their ``Connection`` in a room, and reads what the page sends.

    The room does the sending. The socket's address is that of its first screen, followed by ``live/``.
    """

    connection: Connection
    owner: int | str | None = None  # once it is registered

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.next_event = receive
        try:
            await super().__call__(scope, receive, send)
        finally:  # Channels skips disconnect() after an exception
            if self.owner is not None:
                hub.unregister(self.owner, self.connection)

    async def connect(self) -> None:
        handshake = read_handshake(self.scope)
        address = self.scope["path"].removesuffix("live/")
        if not (handshake.from_our_page and address != self.scope["path"] and live_page_at(address)):
            await self.close()
            return
        await self.accept()  # first, since a browser is not told the code of a close before this
        if is_outdated(handshake.page_version):
            await self.close(CloseCode.RELOAD.value)
            return
        self.allowance, self.last_message = float(MESSAGE_BURST), time.monotonic()
        async with self.closed_on_failure(), self.turn_to_connect():
            identity, self.session = await query_workers.run(identify, handshake.session_key)
            self.connection = Connection(self.base_send, identity, handshake.language)
            if identity.banned:
                await self.connection.close(CloseCode.RELOAD)
            else:
                self.register(identity.viewer.user_id or handshake.address)
                await self.enter_room(address)

    @asynccontextmanager
    async def closed_on_failure(self) -> AsyncIterator[None]:
        """The close code tells the page what to do next."""
        try:
            yield
        except (ConnectionError, Disconnected):
            raise StopConsumer from None
        except (Overloaded, LockedOut):
            await self.close(CloseCode.BUSY.value)
        except RequestError as error:
            await self.send_error(error)
            await self.connection.close(
                CloseCode.TOO_MANY if isinstance(error, TooFast) else CloseCode.RELOAD
            )
        except DATABASE_TROUBLE:
            await self.close(CloseCode.RECONNECT.value)

    @asynccontextmanager
    async def turn_to_connect(self) -> AsyncIterator[None]:
        """A page sends nothing before its first regions, so any event during the wait means it has gone."""
        left = None
        if connects.is_full:
            await self.send("queued")
            left = asyncio.ensure_future(self.next_event())
        try:
            async with connects.entered(is_likely_a_player(self.scope), left):
                if left:
                    left.cancel()
                yield
        finally:
            if left:
                left.cancel()

    def register(self, owner: int | str) -> None:
        limit = SOCKETS_A_USER if isinstance(owner, int) else SOCKETS_AN_ADDRESS
        if settings.RATE_LIMITED and len(hub.connections_by_owner.get(owner, ())) >= limit:
            raise TooFast("too_many_sockets", _("You have too many tabs open on this site. Close some."))
        self.owner = owner
        hub.register(owner, self.connection)

    async def enter_room(self, address: str) -> None:
        visit = Visit(self.connection.identity.viewer, self.session)
        await hub.enter_room(screen_at(address, visit), self.connection)

    async def show(self, address: str) -> None:
        """The page ignores regions until ``showing``, since they belong to the screen that it has left."""
        hub.leave_room(self.connection)
        await self.connection.write(f"showing {address}")
        async with self.closed_on_failure(), connects.entered(is_player=True):
            if screen_at(address, Visit(self.connection.identity.viewer, self.session)).reads_session:
                _same, self.session = await query_workers.run(identify, self.session.session_key)
            await self.enter_room(address)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """Channels waits for this before it reads the next frame, so a page's commands keep their order."""
        if self.owner is None or not self.connection.open:
            return
        try:
            await self.count_message()
            if text_data is None:
                raise Malformed("binary", _("Messages must be text."))
            if text_data.startswith("pong "):
                self.connection.hear_pong(text_data.removeprefix("pong "))
            elif text_data in ("hidden", "visible"):
                self.connection.is_hidden = text_data == "hidden"
            elif text_data.startswith("show "):
                await self.show(text_data.removeprefix("show ")[:LONGEST_ADDRESS])
            else:
                await self.run_command(parse_command(text_data))
        except RequestError as error:
            await self.send_error(error)
        except DATABASE_TROUBLE:
            await self.send_error(Conflict("outage", _("The site is having trouble. Try again in a moment.")))

    async def run_command(self, command: Command) -> None:
        """A command that changes the table gets no answer here: the new table comes as news, to everyone."""
        room, user_id = self.connection.room, self.connection.identity.viewer.user_id
        if not (isinstance(room, TableRoom) and room.state):
            raise no_such_table()
        if not (table := room.state.table):
            raise Conflict("not_started", _("The game has not started."))
        access.require_seat(user_id, table)  # spectators never get as far as the database
        if not await commit_queue.submit(Change(table.id, partial(apply_command, user_id, command))):
            # It came twice or too late, perhaps because the page is behind. Send it the table as it is.
            if newest := storage.cached(table.id):
                await room.hear_move(newest)
            await room.redraw(self.connection)

    async def count_message(self) -> None:
        """A token bucket. Past the burst, messages are refused; past twice that, the socket is closed."""
        if not settings.RATE_LIMITED:
            return
        now = time.monotonic()
        earned = (now - self.last_message) * MESSAGES_A_SECOND
        self.allowance, self.last_message = min(MESSAGE_BURST, self.allowance + earned) - 1, now
        if self.allowance < -MESSAGE_BURST:
            await self.connection.close(CloseCode.TOO_MANY)
        if self.allowance < 0:
            raise TooFast("too_fast", _("That was too many messages at once. Slow down."))

    async def send_error(self, error: RequestError) -> None:
        with translation.override(self.connection.language):
            text = f"error {error.code} {error.message}"
        await self.connection.write(text)
