"""Whether a full database slows the pages, or keeps an idle server busy."""

import asyncio
import time
from argparse import Namespace
from statistics import median

from tests.support.visitor import Visitor

from ..deployment import Deployment, deploy
from ..load import Figures, rounded

FINISHED, PAUSED, GROUP_GAMES = 100_000, 10_000, 2000
VISITS, IDLE_SECONDS, GAMES_WEIGHED = 25, 30, 100


async def archive(options: Namespace) -> Figures:
    """Pages and idle CPU with 100,000 games and 5 million moves stored, against a hundredth of that."""
    finished, paused = round(FINISHED * options.scale), round(PAUSED * options.scale)
    with (
        deploy(options.processes, options.together) as small,
        deploy(options.processes, options.together) as large,
    ):
        few = small.prepare("archive.fill", finished=finished // 100, paused=paused // 100)
        many = large.prepare("archive.fill", finished=finished, paused=paused)
        owners = [small.visitor(few["session"]), large.visitor(many["session"])]
        pages = {name: await _time_page(owners, [path, path]) for name, path in few["pages"].items()}
        idle = await asyncio.gather(
            *(_idle_cpu(site, IDLE_SECONDS * options.scale) for site in (small, large))
        )
    return {
        "pages": pages,
        "worst_ratio": max(page["ratio"] for page in pages.values()),
        "idle_cpu_percent": dict(zip(("small", "large"), idle, strict=True)),
    }


async def large_group(options: Namespace) -> Figures:
    """A group's pages with 2,000 games, against one with 20. The first visit adds up the score."""
    with (
        deploy(options.processes, options.together) as small,
        deploy(options.processes, options.together) as large,
    ):
        sites = (small, GROUP_GAMES // 100), (large, round(GROUP_GAMES * options.scale))
        groups = [site.prepare("groups.fill", games=games) for site, games in sites]
        members = [
            site.visitor(group["session"]) for (site, _games), group in zip(sites, groups, strict=True)
        ]
        for member in members:
            await member.get("/")
        figures: Figures = {}
        for name, page, visits in (
            ("first_visit", "group", 1),
            ("group", "group", VISITS),
            ("history", "history", VISITS),
        ):
            figures[name] = await _time_page(members, [group["pages"][page] for group in groups], visits)
    return figures


async def stored_bytes(options: Namespace) -> Figures:
    """What a full-length game of four adds to the SQLite file."""
    with deploy() as deployment:
        count = max(1, round(GAMES_WEIGHED * options.scale))
        figures: Figures = deployment.prepare("games.weigh_games", count=count)
    return figures


async def _time_page(visitors: list[Visitor], paths: list[str], visits: int = VISITS) -> Figures:
    """The two sites take turns, so that anything else on the machine slows both alike."""
    timings: list[list[float]] = [[], []]
    for _visit in range(visits):
        for visitor, path, seconds in zip(visitors, paths, timings, strict=True):
            start = time.perf_counter()
            (await visitor.get(path)).raise_for_status()
            seconds.append(time.perf_counter() - start)
    small, large = (1000 * median(seconds) for seconds in timings)
    return {"small_ms": rounded(small), "large_ms": rounded(large), "ratio": rounded(large / small)}


async def _idle_cpu(deployment: Deployment, seconds: float) -> float:
    before = deployment.cpu_ms()
    await asyncio.sleep(seconds)
    return rounded(100 * (deployment.cpu_ms() - before) / (1000 * seconds))
