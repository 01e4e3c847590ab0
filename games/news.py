"""Tells open sockets, in every process, of a change once it is committed.

A broadcast may be lost, and its failure never fails a command: each process also checks revisions.
"""

import logging
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple, TypeAlias

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction
from django.utils.crypto import salted_hmac

from .play import snapshot
from .play.table import Table

logger = logging.getLogger(__name__)


class Changed(NamedTuple):
    """Says what to read again: a ``lobby``, the ``listing`` on the front page, or a ``user``."""

    kind: str
    id: int = 0


News: TypeAlias = Table | Changed


@cache
def site_group() -> str:
    """Redis's pub/sub ignores database numbers, so two sites on one Redis would swap tables but for this."""
    return salted_hmac("broadcast", "site", algorithm="sha256").hexdigest()[:16]


def table_group(lobby_id: int) -> str:
    return f"{site_group()}.{lobby_id}"


def pack(news: News) -> tuple[str, dict[str, Any]]:
    """The channel layer's group and message for this news."""
    if isinstance(news, Table):
        return table_group(news.id), {"type": "table", "table": snapshot.dump_table(news)}
    group = table_group(news.id) if news.kind == "lobby" else site_group()
    return group, {"type": news.kind, "id": news.id}


def unpack(message: dict[str, Any]) -> News | None:
    if message["type"] == "table":
        return snapshot.load_table(message["table"])
    return Changed(message["type"], message["id"])


def _from_outside_a_server(news: News) -> None:
    if settings.REDIS_URL and (layer := get_channel_layer()):
        try:
            async_to_sync(layer.group_send)(*pack(news))
        except Exception as error:
            logger.warning("Could not broadcast: %s", error)


# A server replaces this with its own hub when it starts.
deliver: Callable[[News], None] = _from_outside_a_server


def after_commit(news: News) -> None:
    transaction.on_commit(partial(deliver, news))
