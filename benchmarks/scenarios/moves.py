"""The cost of a move, measured as ``peers/load.js`` measures the peer's."""

import asyncio
import json
import os
import platform
import subprocess
import sys
from argparse import Namespace
from importlib.metadata import version
from pathlib import Path

from tests.support.servers import free_port

from ..deployment import Deployment, Party, deploy
from ..load import Figures, play, rounded
from ..players import leave, seat

WARM_SECONDS, SATURATED_SECONDS, PACED_SECONDS = 3, 5, 4
IDLE_TABLES_PER_BUSY = 3
PEERS = Path(__file__).parent.parent / "peers"


async def moves(options: Namespace) -> Figures:
    """CPU, bytes and latency a move, saturated and paced, and memory a socket."""
    with deploy(options.processes, options.together) as deployment:
        parties = deployment.deal(options.tables * (1 + IDLE_TABLES_PER_BUSY))
        tables = await seat(deployment, parties[: options.tables])
        await play(deployment, tables, WARM_SECONDS * options.scale)
        saturated = await play(deployment, tables, SATURATED_SECONDS * options.scale)
        paced = await play(deployment, tables, max(options.pace, PACED_SECONDS * options.scale), options.pace)
        leave(tables)
        # After a load the heap has slack that would hide the growth.
        deployment.restart()
        memory = await _memory(deployment, parties[: options.tables], parties[options.tables :])
    return {
        "name": f"crazy8-{options.processes}-on-postgresql" if options.processes else "crazy8-sqlite",
        "daphne": version("daphne"),
        "python": platform.python_version(),
        "saturated": saturated,
        "paced": paced,
        **memory,
    }


async def compare(options: Namespace) -> Figures:
    """``moves``, then boardgame.io and the bare Daphne floor, with the ratios. Needs node and npm."""
    ours, peer, floor = (
        await moves(options),
        _run_peer("boardgameio", "flatfile"),
        _run_peer("floor", "daphne"),
    )
    ratios = {
        name: rounded(ours["saturated"][name] / peer["saturated"][name])
        for name in ("cpu_ms_per_move", "bytes_per_move")
    }
    ratios["rss_kb_per_socket"] = rounded(ours["rss_kb_per_socket"] / peer["rss_kb_per_socket"])
    return {"crazy8": ours, "boardgame.io": peer, "floor": floor, "crazy8_over_boardgame.io": ratios}


async def _memory(deployment: Deployment, first: list[Party], more: list[Party]) -> Figures:
    tables, readings = [], []
    for parties in (first, more):
        tables += await seat(deployment, parties)
        await asyncio.sleep(0.2)
        readings.append(deployment.rss_kb())
    leave(tables)
    return {
        f"rss_mb_{4 * len(first)}_sockets": rounded(readings[0] / 1024),
        "rss_kb_per_socket": rounded((readings[1] - readings[0]) / (4 * len(more))),
    }


def _run_peer(name: str, variant: str) -> Figures:
    environment = {**os.environ, "PORT": str(free_port()), "PYTHON": sys.executable}
    figures: Figures = json.loads(
        subprocess.check_output([PEERS / name / "run.sh", variant], env=environment)
    )
    return figures
