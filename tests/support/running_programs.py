"""Programs at a real server."""

import asyncio
import json
import re
import secrets
import subprocess
from contextlib import asynccontextmanager, contextmanager

import httpx

from .kept import ROOT
from .visitor import PATIENCE, Visitor


async def new_program(site):
    """Returns its owner and its token."""
    owner = await Visitor(site.url).sign_up(f"Owner {secrets.token_hex(3)}")
    await owner.post("/accounts/bots/", name="Deep 8")
    return owner, re.search(r"c8_[\w-]+", (await owner.get("/accounts/bots/")).text)[0]


def api_client(site, token):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.AsyncClient(
        base_url=f"{site.url}/api/v1/", headers=headers, timeout=PATIENCE, trust_env=False
    )


@asynccontextmanager
async def stream_of(client):
    """Gives a function that waits for the next line with certain values."""
    async with client.stream("GET", "stream") as response:
        lines = response.raise_for_status().aiter_lines()

        async def next_line(**wanted):
            async with asyncio.timeout(PATIENCE):
                async for text in lines:
                    if text and wanted.items() <= (line := json.loads(text)).items():
                        return line
            return None

        yield next_line


@contextmanager
def example_playing(site, token, *options, bot="examples/mybot.py:play"):
    command = site.command("play", bot, "--site", site.url, *options)
    environment = site.environment | {"BOT_TOKEN": token, "NO_PROXY": "127.0.0.1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=environment, cwd=ROOT, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()
