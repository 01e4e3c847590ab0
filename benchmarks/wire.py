"""Just enough of a WebSocket client. A library's would take as much CPU as the server it measures."""

import asyncio
from collections.abc import Callable
from typing import cast
from urllib.parse import urlencode

from tests.support.visitor import PAGE_VERSION

TEXT, CLOSE, PING, PONG = 0x1, 0x8, 0x9, 0xA
FINAL = MASKED = 0x80
TWO_BYTE_LENGTH, EIGHT_BYTE_LENGTH = 126, 127
NO_MASK = bytes(4)  # a valid key, which leaves the payload as it is


class Wire(asyncio.Protocol):
    """Answers pings, and passes on every other message. ``None`` means that the server hung up."""

    def __init__(self, on_message: Callable[[bytes | None], None]) -> None:
        self.bytes_read = 0
        self.close_code: int | None = None
        self._on_message = on_message
        self._unread = b""
        self._upgraded = self._closing = False

    @classmethod
    async def open(
        cls,
        port: int,
        path: str,
        on_message: Callable[[bytes | None], None],
        session: str,
        language: str,
        version: str = PAGE_VERSION,
    ) -> "Wire":
        loop = asyncio.get_running_loop()
        transport, wire = await loop.create_connection(lambda: cls(on_message), "127.0.0.1", port)
        request = [
            f"GET {path}live/?language={language}&version={version} HTTP/1.1",
            f"Host: 127.0.0.1:{port}",
            f"Origin: http://127.0.0.1:{port}",
            f"Cookie: sessionid={session}",
            "Connection: Upgrade",
            "Upgrade: websocket",
            "Sec-WebSocket-Key: Y3JhenkgZWlnaHQgdGVzdA==",
            "Sec-WebSocket-Version: 13",
        ]
        transport.write("\r\n".join([*request, "", ""]).encode())
        return wire

    def send(self, command: dict[str, object]) -> None:
        self._write(TEXT, urlencode(command).encode())

    def show(self, address: bytes) -> None:
        self._write(TEXT, b"show " + address)

    def close(self) -> None:
        self._closing = True
        self._transport.close()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self._closing:
            self._on_message(None)

    def data_received(self, data: bytes) -> None:
        self.bytes_read += len(data)
        data = self._unread + data
        if not self._upgraded and b"\r\n\r\n" in data:
            response, _, data = data.partition(b"\r\n\r\n")
            if not response.startswith(b"HTTP/1.1 101"):
                self._transport.close()
                return
            self._upgraded = True
        while self._upgraded and (payload := _first_payload(data)):
            self._receive(data[0] & 0xF, data[payload])
            data = data[payload.stop :]
        self._unread = data

    def _receive(self, opcode: int, payload: bytes) -> None:
        if opcode == PING:
            self._write(PONG, payload)
        elif opcode == CLOSE:
            self.close_code = int.from_bytes(payload[:2])
            self._transport.close()
        elif payload.startswith(b"ping "):
            self._write(TEXT, payload.replace(b"ping", b"pong"))
        else:
            self._on_message(payload)

    def _write(self, opcode: int, payload: bytes) -> None:
        if len(payload) < TWO_BYTE_LENGTH:
            length = bytes([MASKED | len(payload)])
        else:
            length = bytes([MASKED | TWO_BYTE_LENGTH]) + len(payload).to_bytes(2)
        self._transport.write(bytes([FINAL | opcode]) + length + NO_MASK + payload)


def _first_payload(data: bytes) -> slice | None:
    """Where the first frame's payload lies, once all of it has come."""
    if len(data) < 2:
        return None
    start = {TWO_BYTE_LENGTH: 4, EIGHT_BYTE_LENGTH: 10}.get(data[1], 2)
    end = start + (int.from_bytes(data[2:start]) if start > 2 else data[1])
    return slice(start, end) if end <= len(data) else None
