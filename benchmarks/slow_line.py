"""A relay on loopback that delays everything, as a distant network does.

Chromium can slow its own requests, but then connections open at no cost and a socket's frames are not held.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass


@dataclass
class SlowLine:
    server_port: int
    round_trip: float  # seconds; it can be changed while connections are open

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[str]:
        """Gives the address that leads to the server through this line."""
        async with await asyncio.start_server(self._relay, "127.0.0.1", 0) as relay:
            yield f"http://127.0.0.1:{relay.sockets[0].getsockname()[1]}"

    async def _relay(self, from_client: asyncio.StreamReader, to_client: asyncio.StreamWriter) -> None:
        with closing(to_client), suppress(asyncio.CancelledError):
            await asyncio.sleep(self.round_trip)  # TCP's handshake
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.server_port)
            await asyncio.gather(self._carry(from_client, to_server), self._carry(from_server, to_client))

    async def _carry(self, source: asyncio.StreamReader, destination: asyncio.StreamWriter) -> None:
        loop = asyncio.get_running_loop()
        with closing(destination), suppress(ConnectionError):
            while data := await source.read(1 << 20):
                loop.call_later(self.round_trip / 2, _deliver, destination, data)
            await asyncio.sleep(self.round_trip / 2)


def _deliver(destination: asyncio.StreamWriter, data: bytes) -> None:
    if not destination.is_closing():
        destination.write(data)
