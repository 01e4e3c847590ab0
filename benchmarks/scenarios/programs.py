"""Whether programs that play through the API slow people down."""

import asyncio
import sys
from argparse import Namespace
from statistics import median

from tests.support.servers import ROOT

from ..deployment import Deployment, deploy
from ..load import Figures, play, rounded
from ..players import leave, seat

PROGRAMS, RUNS, SECONDS = 200, 5, 6


async def programs(options: Namespace) -> Figures:
    """A person's move at a site where 200 programs play flat out, and at one with none, measured in turn."""
    runs: dict[str, list[Figures]] = {"alone": [], "beside_programs": []}
    for _run in range(RUNS):
        with deploy(options.processes, options.together) as deployment:
            tables = await seat(deployment, deployment.deal(options.tables))
            await play(deployment, tables, 3)
            runs["alone"].append(await play(deployment, tables, SECONDS * options.scale, options.pace))
            leave(tables)
            runs["beside_programs"].append(await _beside_programs(deployment, options))
    figures = {
        name: {
            key: median(run[key] for run in done)
            for key in done[0]
            if key.startswith(("p50", "p99", "program"))
        }
        for name, done in runs.items()
    }
    return figures | {
        f"{key}_ratio": rounded(figures["beside_programs"][key] / ms) for key, ms in figures["alone"].items()
    }


async def _beside_programs(deployment: Deployment, options: Namespace) -> Figures:
    tokens = deployment.prepare("people.with_programs", count=PROGRAMS)
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    command = [sys.executable, "-m", "benchmarks.programs", str(deployment.ports[0]), *tokens]
    crowd = await asyncio.create_subprocess_exec(*command, cwd=ROOT, **pipes)

    async def moves_made() -> int:
        crowd.stdin.write(b"\n")
        return int(await crowd.stdout.readline())

    try:
        while await moves_made() < PROGRAMS:  # noqa: ASYNC110 - by then each has its table
            await asyncio.sleep(0.2)
        tables = await seat(deployment, deployment.deal(options.tables))
        await play(deployment, tables, 3)
        before, seconds = await moves_made(), SECONDS * options.scale
        run = await play(deployment, tables, seconds, options.pace)
        leave(tables)
        return run | {"program_moves_per_s": rounded((await moves_made() - before) / seconds)}
    finally:
        crowd.stdin.close()
        await crowd.wait()
