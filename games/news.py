"""News of a committed change, for the pages that show what changed.

Code that changes something calls ``publish``. In a server, ``games/live/receivers.py`` takes the news from
``outbox`` to each screen that names it among its topics.

News may be lost, and losing it never fails a change: each server also compares revisions with the database.
"""

import asyncio
import logging
from collections import deque
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypeAlias

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction
from django.utils.crypto import salted_hmac

from .models import Lobby, PlayerGroup
from .models.place import Place

if TYPE_CHECKING:
    from .play.table import Table

logger = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class TableChanged:
    """A game has moved on. With no ``table``, whoever shows that game reads it from the database."""

    game_id: int
    table: "Table | None" = None


@dataclass(frozen=True, slots=True)
class LobbyChanged:
    """A lobby's members, options, chat or rematch have changed."""

    lobby_id: int


@dataclass(frozen=True, slots=True)
class ListingChanged:
    """The public tables on the front page have changed."""


@dataclass(frozen=True, slots=True)
class UserChanged:
    """A user has arrived, or their name, notices, places or right to a socket may have changed."""

    user_id: int


@dataclass(frozen=True, slots=True)
class TournamentChanged:
    """An event's players, clock or heat have changed."""

    tournament_id: int


@dataclass(frozen=True, slots=True)
class GroupChanged:
    """A group's members, settings, seasons or TVs have changed."""

    group_id: int


News: TypeAlias = (
    TableChanged | LobbyChanged | ListingChanged | UserChanged | TournamentChanged | GroupChanged
)


def of_place(place: Place) -> News:
    if isinstance(place, Lobby):
        return LobbyChanged(place.pk)
    return GroupChanged(place.pk) if isinstance(place, PlayerGroup) else TournamentChanged(place.pk)


def publish(news: News) -> None:
    """Send news when the present transaction commits, and never if it is rolled back."""
    transaction.on_commit(partial(outbox.put, news))


class Outbox:
    """Carries news from the thread that committed to the server's event loop.

    A management command has no such loop. Its news goes straight to the servers through Redis, if any.
    """

    def __init__(self) -> None:
        self._loop: asyncio.AbstractEventLoop | None = None
        self._arriving: deque[News] = deque()  # any thread may add to it
        self._is_waking = False
        self._queue: asyncio.Queue[News] = asyncio.Queue()

    def put(self, news: News) -> None:
        if self._loop is None:
            _send_through_redis(news)
        elif not self._loop.is_closed():
            self._arriving.append(news)
            # Waking the loop costs a system call and a change of thread, so a batch of news shares one.
            if not self._is_waking:
                self._is_waking = True
                self._loop.call_soon_threadsafe(self._queue_what_arrived)

    def _queue_what_arrived(self) -> None:
        self._is_waking = False  # first, so that news which this misses wakes the loop again
        while self._arriving:
            self._queue.put_nowait(self._arriving.popleft())

    def open(self) -> None:
        """From now on, keep news for ``get`` on the running loop."""
        self._loop = asyncio.get_running_loop()

    async def get(self) -> News:
        return await self._queue.get()


outbox = Outbox()


def _send_through_redis(news: News) -> None:
    if settings.REDIS_URL and (layer := get_channel_layer()):
        try:
            async_to_sync(layer.group_send)(*as_message(news))
        except Exception as error:
            logger.warning("Could not broadcast: %s", error)


# News as it travels between processes


@cache
def site_group() -> str:
    """The channel layer's group for the whole site.

    Its name comes from the secret key, since Redis's pub/sub ignores database numbers and two sites on one
    Redis would otherwise hear each other.
    """
    return salted_hmac("broadcast", "site", algorithm="sha256").hexdigest()[:16]


def table_group(lobby_id: int) -> str:
    """The group for one lobby and its game, which share an id."""
    return f"{site_group()}.{lobby_id}"


def lobby_id_of(group: str) -> int | None:
    """The inverse of ``table_group``. None for the site's group."""
    return int(group.partition(".")[2]) if "." in group else None


def as_message(news: News) -> tuple[str, dict[str, Any]]:
    """The group to send this news to, and the message. The message says only what to read again."""
    match news:
        case TableChanged():
            return table_group(news.game_id), {"type": "table", "id": news.game_id}
        case LobbyChanged():
            return table_group(news.lobby_id), {"type": "lobby", "id": news.lobby_id}
        case ListingChanged():
            return site_group(), {"type": "listing"}
        case UserChanged():
            return site_group(), {"type": "user", "id": news.user_id}
        case TournamentChanged():
            return site_group(), {"type": "tournament", "id": news.tournament_id}
        case GroupChanged():
            return site_group(), {"type": "group", "id": news.group_id}


def from_message(message: dict[str, Any]) -> News:
    match message["type"]:
        case "table":
            return TableChanged(message["id"])
        case "lobby":
            return LobbyChanged(message["id"])
        case "user":
            return UserChanged(message["id"])
        case "tournament":
            return TournamentChanged(message["id"])
        case "group":
            return GroupChanged(message["id"])
    return ListingChanged()
