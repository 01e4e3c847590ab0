"""The sockets. Down go regions of HTML, ``ping VALUE`` and ``refused CODE SENTENCE``; up come commands."""

import time
from typing import Any

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from games import access
from games import news as broadcast
from games.errors import Conflict, Forbidden, RequestError, TooFast
from games.lobbies import presence
from games.models import Lobby
from games.play import storage
from games.play.commands import HEARTBEAT, Command, parse_command
from games.play.commit import OUTAGE
from games.screens.room import load_room

from . import batches
from .connection import RECONNECT, RELOAD, TOO_MANY, Connection
from .handshake import read_handshake
from .hub import hub
from .identity import identify
from .rooms import Room, TableRoom
from .workers import query_workers

SOCKETS_A_USER, SOCKETS_AN_ADDRESS = 12, 200  # on each process; addresses count only for visitors
MESSAGES_A_SECOND, MESSAGE_BURST = 20, 40


class PageConsumer(AsyncWebsocketConsumer):
    """Keeps the front page's list up to date, and is the base of the table's socket."""

    channel_layer_alias = "none"  # the hub subscribes once for the whole process
    connection: Connection
    room: Room | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:  # disconnect() is skipped after an exception
            if self.room:
                hub.leave(self.room, self.owner, self.connection)

    async def dispatch(self, message: Any) -> None:
        # Channels would first queue for its one database thread, at every frame.
        await getattr(self, get_handler_name(message))(message)

    async def websocket_disconnect(self, message: Any) -> None:
        raise StopConsumer  # Channels would queue for that thread here too

    async def connect(self) -> None:
        handshake = read_handshake(self.scope)
        if not handshake.from_our_page:
            await self.close()
            return
        await self.accept()
        self.allowance, self.last_message = float(MESSAGE_BURST), time.monotonic()
        try:
            identity = await query_workers.run(identify, handshake.session_key)
            self.connection = Connection(self.base_send, identity, handshake.language)
            self.owner: int | str = identity.viewer.user_id or handshake.address
            if identity.banned:
                await self.connection.close(RELOAD)
            else:
                await self.enter()
        except RequestError as error:
            await self.tell(error)
            await self.connection.close(TOO_MANY if isinstance(error, TooFast) else RELOAD)
        except OUTAGE:
            await self.close(RECONNECT)

    async def enter(self) -> None:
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
        if not (self.room and self.connection.open):
            return
        try:
            await self.count_message()
            command = parse_command(text_data)
            if command.do == HEARTBEAT:
                self.connection.hear_pong(command.value)
            else:
                await self.obey(command)
        except RequestError as error:
            await self.tell(error)
        except OUTAGE:
            await self.tell(Conflict("outage", _("The site is having trouble. Try again in a moment.")))

    async def obey(self, command: Command) -> None:
        raise Forbidden("no_table", _("You do not have a seat at this table."))

    async def count_message(self) -> None:
        if not settings.RATE_LIMITED:
            return
        now = time.monotonic()
        self.allowance = (
            min(MESSAGE_BURST, self.allowance + (now - self.last_message) * MESSAGES_A_SECOND) - 1
        )
        self.last_message = now
        if self.allowance < -MESSAGE_BURST:
            await self.connection.close(TOO_MANY)
        if self.allowance < 0:
            raise TooFast("too_fast", _("That was too many messages at once. Slow down."))

    async def tell(self, error: RequestError) -> None:
        with translation.override(self.connection.language):
            text = f"refused {error.code} {error.message}"
        await self.connection.write(text)


class TableConsumer(PageConsumer):
    room: TableRoom | None = None

    async def enter(self) -> None:
        slug, viewer = self.scope["url_route"]["kwargs"]["slug"], self.connection.identity.viewer
        try:
            lobby_state, table = await query_workers.run(lambda: load_room(slug=slug))
        except Lobby.DoesNotExist:
            raise Forbidden("no_table", _("There is no such table.")) from None
        if table and not access.may_watch(viewer, table):
            raise Forbidden("private", _("This game is private."))
        if lagging := hub.rooms.get(lobby_state.lobby.pk):
            await lagging.update(lobby_state, table)  # or the first frame could be older than the page
        self.require_a_free_socket()
        is_first = lobby_state.lobby.pk not in hub.rooms
        room = hub.room_for(lobby_state, table)
        await self.join(room)
        if is_first:
            if hub.relay:
                await hub.relay.subscribe(broadcast.table_group(room.id))
            room.reload_soon()  # news sent while it was loading found no room to go to
        if viewer.user_id and room.has_place_for(viewer.user_id):
            await query_workers.run(presence.mark_seen, {(room.id, viewer.user_id)})

    async def obey(self, command: Command) -> None:
        assert self.room
        if not self.room.table:
            raise Conflict("not_started", _("The game has not started."))
        user_id = self.connection.identity.viewer.user_id
        access.require_seat(user_id, self.room.table)  # spectators never get as far as the database
        if not await batches.submit(self.room.id, user_id, command):
            if fresh := storage.cached(self.room.id):
                await self.room.show_table(fresh)
            await self.room.redraw(self.connection)
