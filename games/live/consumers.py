"""The Channels consumers, one for each open socket.

The server sends regions of HTML, ``queued``, ``ping VALUE`` and ``error CODE SENTENCE``. The page sends
``pong VALUE`` and the commands of games/play/commands.py.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

from autobahn.exception import Disconnected
from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from games import access, news
from games.errors import DATABASE_TROUBLE, Conflict, LockedOut, Malformed, NotFound, RequestError, TooFast
from games.lobbies.state import load_lobby_and_table
from games.models import Tournament
from games.play import storage
from games.play.commands import Command, parse_command
from games.play.commit import Change
from games.play.handlers import apply_command

from .admission import Overloaded, connects, is_likely_a_player
from .commit_queue import commit_queue
from .connection import CloseCode, Connection
from .handshake import read_handshake
from .hub import hub
from .identity import identify, identify_display
from .relay import relay
from .revisions import revisions
from .rooms import Room, TableRoom
from .tournament_room import TournamentRoom
from .workers import query_workers

SOCKETS_A_USER, SOCKETS_AN_ADDRESS = 12, 200  # on each process; addresses count only for visitors
MESSAGES_A_SECOND, MESSAGE_BURST = 20, 40


class PageConsumer(AsyncWebsocketConsumer):
    """The front page's socket, and the base of the table's.

    It finds out who is connecting, puts their ``Connection`` in a room, and reads what the page sends. The
    room does the sending.
    """

    channel_layer_alias = "none"  # no channel for each socket: the relay has one for the whole process
    connection: Connection
    room: Room | None = None
    identify = staticmethod(identify)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self.next_event = receive
        try:
            await super().__call__(scope, receive, send)
        finally:  # Channels skips disconnect() after an exception
            if self.room:
                hub.leave(self.room, self.owner, self.connection)

    async def dispatch(self, message: Any) -> None:
        """As in Channels, less its wait on the one database thread before every frame."""
        await getattr(self, get_handler_name(message))(message)

    async def websocket_disconnect(self, message: Any) -> None:
        """As in Channels, less the same wait."""
        raise StopConsumer

    async def connect(self) -> None:
        handshake = read_handshake(self.scope)
        if not handshake.from_our_page:
            await self.close()
            return
        await self.accept()  # first, since a browser is not told the code of a close before this
        if handshake.page_version != settings.PAGE_VERSION:
            await self.close(CloseCode.RELOAD.value)
            return
        self.allowance, self.last_message = float(MESSAGE_BURST), time.monotonic()
        try:
            async with self.turn_to_connect():
                identity = await query_workers.run(self.identify, handshake.session_key)
                self.connection = Connection(self.base_send, identity, handshake.language)
                self.owner: int | str = identity.viewer.user_id or handshake.address
                if identity.banned:
                    await self.connection.close(CloseCode.RELOAD)
                else:
                    await self.enter_room()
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
        gone = None
        if connects.is_full:
            await self.send("queued")
            gone = asyncio.ensure_future(self.next_event())
        try:
            async with connects.entered(is_likely_a_player(self.scope), gone):
                if gone:
                    gone.cancel()
                yield
        finally:
            if gone:
                gone.cancel()

    async def enter_room(self) -> None:
        self.require_a_free_socket()
        await self.join(hub.front_page)

    def require_a_free_socket(self) -> None:
        limit = SOCKETS_A_USER if isinstance(self.owner, int) else SOCKETS_AN_ADDRESS
        if settings.RATE_LIMITED and len(hub.connections_by_owner.get(self.owner, ())) >= limit:
            raise TooFast("too_many_sockets", _("You have too many tabs open on this site. Close some."))

    async def join(self, room: Room) -> None:
        self.room = room
        hub.enter(room, self.owner, self.connection)
        await room.redraw(self.connection)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """Channels waits for this before it reads the next frame, so a page's commands keep their order."""
        if not (self.room and self.connection.open):
            return
        try:
            await self.count_message()
            if text_data is None:
                raise Malformed("binary", _("Messages must be text."))
            if text_data.startswith("pong "):
                self.connection.hear_pong(text_data.removeprefix("pong "))
            else:
                await self.run_command(parse_command(text_data))
        except RequestError as error:
            await self.send_error(error)
        except DATABASE_TROUBLE:
            await self.send_error(Conflict("outage", _("The site is having trouble. Try again in a moment.")))

    async def run_command(self, command: Command) -> None:
        raise NotFound("no_table", _("There is no such table."))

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


class TableConsumer(PageConsumer):
    """The socket of a lobby's page, and then of its game's."""

    room: TableRoom | None = None

    async def enter_room(self) -> None:
        await self.enter_table(self.scope["url_route"]["kwargs"]["slug"])

    async def enter_table(self, slug: str) -> None:
        viewer = self.connection.identity.viewer
        if not (stored := await revisions.of(slug)):
            raise NotFound("no_table", _("There is no such table."))
        room = hub.rooms.get(stored.lobby_id)
        if room and not room.is_behind(stored):
            lobby_state, table = room.lobby_state, room.table
        else:
            lobby_state, table = await query_workers.run(lambda: load_lobby_and_table(slug=slug))
            if room := hub.rooms.get(stored.lobby_id):
                await room.update(lobby_state, table)  # or the first frame could be older than the page
        if table:
            access.require_may_watch(viewer, table, lobby_state)
        self.require_a_free_socket()
        is_first = stored.lobby_id not in hub.rooms
        room = hub.room_for(lobby_state, table)
        await self.join(room)
        if viewer.user_id and room.has_place_for(viewer.user_id):
            hub.arrivals.put_nowait((room.id, viewer.user_id))
        if is_first:
            if relay:
                await relay.subscribe(news.table_group(room.id))
            # News sent while it was loading found no room to go to.
            if (stored := await revisions.of(slug)) and room.is_behind(stored):
                room.reload_soon()

    async def run_command(self, command: Command) -> None:
        """A command that changes the table gets no answer here: the new table comes as news, to everyone."""
        assert self.room
        if not self.room.table:
            raise Conflict("not_started", _("The game has not started."))
        user_id = self.connection.identity.viewer.user_id
        access.require_seat(user_id, self.room.table)  # spectators never get as far as the database
        if not await commit_queue.submit(Change(self.room.id, partial(apply_command, user_id, command))):
            # It came twice or too late, perhaps because the page is behind. Send it the table as it is.
            if newest := storage.cached(self.room.id):
                await self.room.show_table(newest)
            await self.room.redraw(self.connection)


class TournamentConsumer(PageConsumer):
    """The socket of an event's page. Its room decides what each viewer is sent."""

    async def enter_room(self) -> None:
        found = Tournament.objects.filter(slug=self.scope["url_route"]["kwargs"]["slug"])
        if not (tournament_id := await query_workers.run(found.values_list("pk", flat=True).first)):
            raise NotFound("no_table", _("There is no such table."))
        self.require_a_free_socket()
        await self.join(hub.tournament_rooms.setdefault(tournament_id, TournamentRoom(tournament_id)))


class DisplayConsumer(TableConsumer):
    """A TV's socket. It is nobody's, even in a browser where a player is logged in."""

    identify = staticmethod(identify_display)

    async def enter_room(self) -> None:
        await self.enter_table(self.connection.identity.slug_shown)
