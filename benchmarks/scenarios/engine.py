import time
from argparse import Namespace
from statistics import median

from games.bots.match import play_match
from games.engine import HouseRules, replay

from ..load import Figures

GAMES, PASSES = 50, 5


async def engine(options: Namespace) -> Figures:
    """The engine alone, replaying full-length games of four."""
    seeds = map(str, range(max(1, round(GAMES * options.scale))))
    records = [play_match(["normal"] * 4, seed, HouseRules()) for seed in seeds]
    moves, seconds = sum(len(record.moves) for record in records), []
    for _pass in range(PASSES):
        start = time.process_time()
        for record in records:
            replay(record)
        seconds.append(time.process_time() - start)
    return {"moves": moves, "moves_per_s": round(moves / median(seconds))}
