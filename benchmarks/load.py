"""Plays tables for a while, and reports in the same shape as ``peers/load.js``."""

import asyncio
import random
import time
from collections.abc import Sequence
from typing import Any, TypeAlias

from .deployment import Deployment
from .players import PATIENCE, TableClient

Figures: TypeAlias = dict[str, Any]


def rounded(figure: float) -> float:
    return float(f"{figure:.3g}")


async def play(
    deployment: Deployment, tables: Sequence[TableClient], seconds: float, pace: float = 0
) -> Figures:
    """``pace`` is the mean pause between a table's moves. With none, the server is saturated."""
    latencies: list[float] = []
    bytes_before = sum(table.bytes_read for table in tables)
    games_before = sum(table.games_finished for table in tables)
    cpu_before, start = deployment.cpu_ms(), time.perf_counter()

    async def keep_moving(table: TableClient) -> None:
        pause = pace * random.random()
        while time.perf_counter() + pause < start + seconds:
            if pause:
                await asyncio.sleep(pause)
            latencies.append(await table.move())
            pause = pace * (0.5 + random.random())

    async with asyncio.timeout(seconds + 3 * PATIENCE):
        await asyncio.gather(*map(keep_moving, tables))
    elapsed, moves = max(seconds, time.perf_counter() - start), len(latencies)
    latencies.sort()
    return {
        "moves": moves,
        "moves_per_s": rounded(moves / elapsed),
        "cpu_ms_per_move": rounded((deployment.cpu_ms() - cpu_before) / moves),
        "bytes_per_move": round((sum(table.bytes_read for table in tables) - bytes_before) / moves),
        "p50_ms": rounded(1000 * latencies[moves // 2]),
        "p99_ms": rounded(1000 * latencies[int(moves * 0.99)]),
        "games_finished": sum(table.games_finished for table in tables) - games_before,
    }
