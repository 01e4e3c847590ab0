from argparse import Namespace

from ..deployment import deploy
from ..load import Figures, play, rounded
from ..players import leave, seat

GAMES, READINGS, PACE = 3000, 10, 0.6


async def endurance(options: Namespace) -> Figures:
    """Memory over 3,000 games of one round, which start and end at every table all the time."""
    games, moves, rss_mb = 0, 0, []
    with deploy(options.processes, options.together) as deployment:
        tables = await seat(deployment, deployment.deal(options.tables, first_round=1))
        for reading in range(1, READINGS + 1):
            while games < GAMES * options.scale * reading / READINGS:
                run = await play(deployment, tables, 15, PACE)
                games, moves = games + run["games_finished"], moves + run["moves"]
            rss_mb.append(round(deployment.rss_kb() / 1024, 1))
        leave(tables)
    return {
        "moves": moves,
        "games_finished": games,
        "rss_mb": rss_mb,
        "second_half_growth_mb": rounded(rss_mb[-1] - rss_mb[READINGS // 2 - 1]),
    }
