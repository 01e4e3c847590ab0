"""Programs that play flat out, with just enough HTTP. Usage: python -m benchmarks.programs PORT TOKEN...

Each line of standard input is answered with the moves made so far. They stop when it closes.
"""

import asyncio
import json
import sys
from typing import Any

moves = 0


async def keep_playing(port: int, token: str) -> None:
    """Each answers its own stream, at one table of built-in bots after another."""
    head = f"HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {token}\r\n"

    async def post(path: str, body: dict[str, Any]) -> bool:
        content = json.dumps(body)
        writer.write(f"POST /api/v1/{path} {head}Content-Length: {len(content)}\r\n\r\n{content}".encode())
        answer = await reader.readuntil(b"\r\n\r\n")
        await reader.readuntil(b"\r\n0\r\n\r\n")
        return answer.startswith(b"HTTP/1.1 200")

    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    global moves
    stream, request = await asyncio.open_connection("127.0.0.1", port)
    request.write(f"GET /api/v1/stream {head}\r\n".encode())
    async for text in stream:
        if not text.startswith(b"{"):  # a header, or the length of a chunk
            continue
        line = json.loads(text)
        if line["type"] == "hello" or line["status"] in ("over", "gone"):
            await post("tables", {"against": ["normal"] * 3, "turn_seconds": 120})
        elif line["legal"]:
            played = await post(
                f"tables/{line['id']}/moves", line["legal"][0] | {"position": line["position"]}
            )
            moves += played
    raise ConnectionError("a stream ended")


async def main(port: int, tokens: list[str]) -> None:
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(keep_playing(port, token)) for token in tokens]
        while await asyncio.to_thread(sys.stdin.readline):
            print(moves, flush=True)
        for task in tasks:
            task.cancel()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]), sys.argv[2:]))
