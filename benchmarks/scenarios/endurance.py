from argparse import Namespace

from ..deployment import deploy
from ..load import Figures, play, rounded
from ..players import leave, seat

MINUTES, PACE = 10, 0.1


async def endurance(options: Namespace) -> Figures:
    """Memory, minute by minute, over ten minutes of short games starting and ending."""
    runs, rss_mb = [], []
    with deploy(options.processes, options.together) as deployment:
        tables = await seat(deployment, deployment.deal(options.tables, first_round=3))
        for _minute in range(MINUTES):
            runs.append(await play(deployment, tables, 60 * options.scale, PACE))
            rss_mb.append(round(deployment.rss_kb() / 1024, 1))
        leave(tables)
    return {
        "moves": sum(run["moves"] for run in runs),
        "games_finished": sum(run["games_finished"] for run in runs),
        "rss_mb": rss_mb,
        "second_half_growth_mb": rounded(rss_mb[-1] - rss_mb[MINUTES // 2 - 1]),
    }
