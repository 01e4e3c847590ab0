"""Daphne, on uvloop where that is installed. Importing this module chooses the event loop for good."""
# ruff: noqa: N802 - the loop must be chosen first, and the method names are Twisted's

import asyncio
from contextlib import suppress
from struct import pack
from typing import Any

with suppress(ImportError):  # it has no build for Windows
    import uvloop

    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())

from autobahn.exception import Disconnected
from daphne.server import Server, reactor, twisted_loop
from daphne.ws_protocol import WebSocketProtocol

from crazy8site import patches

__all__ = ["LeanSocket", "Server", "reactor", "twisted_loop"]

WHOLE_TEXT_FRAME = 0x81


class LeanSocket(WebSocketProtocol):  # type: ignore[misc]
    def serverSend(self, content: Any, binary: bool = False) -> None:
        """Autobahn spends a tenth of a move on options and log lines that the site has no use for."""
        if self.state != self.STATE_OPEN:
            raise Disconnected
        payload = content.encode()
        patches.write_at_once(self.transport, frame_header(len(payload)) + payload)

    def connectionLost(self, reason: Any) -> None:
        super().connectionLost(reason)
        patches.free_without_collection(self)


def frame_header(length: int) -> bytes:
    """For a text frame from a server, by section 5.2 of RFC 6455."""
    if length < 126:
        return pack("!BB", WHOLE_TEXT_FRAME, length)
    if length < 2**16:
        return pack("!BBH", WHOLE_TEXT_FRAME, 126, length)
    return pack("!BBQ", WHOLE_TEXT_FRAME, 127, length)
