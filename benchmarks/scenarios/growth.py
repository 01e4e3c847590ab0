"""Whether a move costs more among many tables, late in a game, or before a crowd."""

from argparse import Namespace
from statistics import median

from ..deployment import deploy
from ..load import Figures, play, rounded
from ..pauses import PRELUDE, noted_in
from ..players import TableClient, leave, seat

MOVES_A_SECOND = 250
FEW_TABLES, MANY_TABLES = 50, 500
EARLY, LATE = 10, 2000
SPECTATORS = 200


async def many_tables(options: Namespace) -> Figures:
    """50 tables against 500 at 250 moves a second in all, where each of the 500 moves every 2 s."""
    figures = {}
    for count in (FEW_TABLES, MANY_TABLES):
        with deploy(options.processes, options.together) as deployment:
            tables = await seat(deployment, deployment.deal(count))
            pace = count / MOVES_A_SECOND
            await play(deployment, tables, 15 * options.scale, pace)
            figures[f"{count}_tables"] = await play(deployment, tables, 30 * options.scale, pace)
            figures[f"{count}_tables"]["rss_mb"] = rounded(deployment.rss_kb() / 1024)
            leave(tables)
    few, many = (run["cpu_ms_per_move"] for run in figures.values())
    return {**figures, "cpu_ratio": rounded(many / few)}


async def pauses(options: Namespace) -> Figures:
    """The longest pauses of the event loop, over three minutes at 500 tables that each move every 2 s."""
    with deploy(prelude=PRELUDE) as deployment:
        tables = await seat(deployment, deployment.deal(MANY_TABLES))
        await play(deployment, tables, 15, MANY_TABLES / MOVES_A_SECOND)  # first moves fill the caches
        seated = len(deployment.sites[0].log)
        run = await play(deployment, tables, 180 * options.scale, MANY_TABLES / MOVES_A_SECOND)
        noted = noted_in(deployment.sites[0].log[seated:])
        run["rss_mb"] = rounded(deployment.rss_kb() / 1024)
        leave(tables)
    return run | {"longest_pauses_ms": sorted(noted, reverse=True)[:10], "pauses_over_10_ms": len(noted)}


async def long_game(options: Namespace) -> Figures:
    """Games at move 2,000 against games at move 10, in alternate bursts on one server."""
    with deploy(options.processes, options.together) as deployment:
        parties = {moves: deployment.deal(2 * FEW_TABLES, moves=moves) for moves in (LATE, EARLY)}
        warming = await seat(deployment, deployment.deal(FEW_TABLES))
        await play(deployment, warming, 5 * options.scale)
        groups = {moves: await seat(deployment, dealt) for moves, dealt in parties.items()}
        costs: dict[int, list[float]] = {EARLY: [], LATE: []}
        for _burst in range(5):
            for moves, tables in groups.items():
                costs[moves].append((await play(deployment, tables, 0.8 * options.scale))["cpu_ms_per_move"])
        leave([*warming, *groups[EARLY], *groups[LATE]])
    early, late = median(costs[EARLY]), median(costs[LATE])
    return {
        f"cpu_ms_from_move_{EARLY}": early,
        f"cpu_ms_from_move_{LATE}": late,
        "cpu_ratio": rounded(late / early),
    }


async def spectators(options: Namespace) -> Figures:
    """One table alone, then before 200 spectators, half of them reading French."""
    figures = {}
    with deploy(options.processes, options.together) as deployment:
        for crowd, party in zip((0, SPECTATORS), deployment.deal(2), strict=True):
            table = TableClient(deployment, party, ("en", "fr") * (crowd // 2))
            await table.open()
            await play(deployment, [table], 2 * options.scale, pace=0.05)
            figures[f"{crowd}_spectators"] = await play(deployment, [table], 10 * options.scale, pace=0.05)
            table.close()
    alone, watched = (run["cpu_ms_per_move"] for run in figures.values())
    return {**figures, "cpu_ms_per_spectator": rounded((watched - alone) / SPECTATORS)}
