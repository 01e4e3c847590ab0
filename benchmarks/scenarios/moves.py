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
    if options.processes:
        raise SystemExit(
            "compare takes no --processes, since the peers run as one. Run moves with it instead."
        )
    ours = await moves(options)
    on_disk, in_memory = (_run_peer("boardgameio", store, options) for store in ("flatfile", "memory"))
    return {
        "crazy8": ours,
        "boardgame.io": on_disk,
        "boardgame.io_storing_nothing": in_memory,
        "floor": _run_peer("floor", "daphne", options),
        "crazy8_over_boardgame.io": _ratios(ours, on_disk),
        "crazy8_over_boardgame.io_storing_nothing": _ratios(ours, in_memory),
    }


def _ratios(ours: Figures, peer: Figures) -> Figures:
    """None where a short run left the peer's figure too small to measure."""
    mine, theirs = ({**figures, **figures["saturated"]} for figures in (ours, peer))
    return {
        name: rounded(mine[name] / theirs[name]) if theirs[name] > 0 else None
        for name in ("cpu_ms_per_move", "bytes_per_move", "rss_kb_per_socket")
    }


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


def _run_peer(name: str, variant: str, options: Namespace) -> Figures:
    """Under the load that ``moves`` gives us."""
    load = {
        "TABLES": options.tables,
        "IDLE_TABLES": options.tables * IDLE_TABLES_PER_BUSY,
        "THINK_MS": options.pace * 1000,
        "WARM_S": WARM_SECONDS * options.scale,
        "LOAD_S": SATURATED_SECONDS * options.scale,
        "PACED_S": max(options.pace, PACED_SECONDS * options.scale),
        "PORT": free_port(),
    }
    environment = {**os.environ, "PYTHON": sys.executable} | {key: str(value) for key, value in load.items()}
    figures: Figures = json.loads(
        subprocess.check_output([PEERS / name / "run.sh", variant], env=environment)
    )
    return figures
