"""Answers a poll that has nothing new to learn, ahead of Django and with no thread.

A poll's full answer carries a tag: the revisions that it showed, and the time. The page sends the tag back
with its next poll. "Nothing has changed" gives nothing away, so it needs no look at the session. A tag lasts
only a few seconds, after which a full poll checks the session and notes that the player is there.
"""

import time
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from games.errors import DATABASE_TROUBLE, LockedOut
from games.screens.poll_tags import PollTag
from games.screens.screen import live_page_at

from .admission import connects, is_likely_a_player, players_refused
from .handshake import is_outdated
from .hub import hub
from .revisions import revisions

TAG_LASTS = 10  # seconds


async def quick_status(scope: Mapping[str, Any]) -> HTTPStatus | None:
    """The status of an answer with no body, or None if this request needs Django."""
    if scope["method"] != "GET" or not scope["path"].endswith("/poll/"):
        return None
    headers = dict(scope["headers"])
    if b"hx-request" in headers and is_outdated(headers.get(b"x-page-version", b"").decode("latin-1")):
        # A page reloads once on this. Told to refresh, it would do so again at each poll, and on a slow line
        # never finish.
        return HTTPStatus.NOT_FOUND
    if connects.is_full:  # a poll costs more than the socket that would make it needless
        if is_likely_a_player(scope):
            players_refused.note()
        return HTTPStatus.SERVICE_UNAVAILABLE
    tag = PollTag.parse(headers.get(b"x-poll-tag", b"").decode("latin-1"))
    if not (tag and 0 <= time.time() - tag.at < TAG_LASTS):
        return None
    page = live_page_at(scope["path"].removesuffix("poll/"))
    if page and page.url_name == "home":
        return HTTPStatus.NO_CONTENT if hub.listing_changed_at < tag.at else None
    if not (page and page.url_name == "table"):
        return None
    try:
        stored = await revisions.of(page.kwargs["slug"])
    except (*DATABASE_TROUBLE, LockedOut):
        return HTTPStatus.SERVICE_UNAVAILABLE
    return (
        HTTPStatus.NO_CONTENT
        if stored and (stored.lobby, stored.game or 0) == (tag.lobby, tag.game)
        else None
    )
