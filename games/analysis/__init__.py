"""What a game's record shows afterwards: chances of winning, swings, each player's figures, and advice.

Step ``n`` is the state after ``n`` moves; step 0 is the deal.
"""

from collections.abc import Container
from typing import TypedDict

from games.engine import Record
from games.engine.record import steps

from .chances import chances_of_winning
from .coach import Advice, advise
from .players import PlayerStats, player_stats
from .reasons import REASONS
from .swings import Swing, biggest_swings

__all__ = ["REASONS", "Advice", "Analysis", "PlayerStats", "Swing", "analyse"]


class Analysis(TypedDict):
    chances: list[list[float]]  # by step, then by seat
    swings: list[Swing]
    players: list[PlayerStats]  # by seat
    advice: list[list[Advice]]  # by seat
    lessons: list[int | None]  # by seat: the step of its costliest advice


def analyse(record: Record, not_own: Container[int] = ()) -> Analysis:
    """Analyse a game, finished or not. Raises ``IllegalMove``.

    ``not_own`` holds the indexes of moves that their seat's player did not make. They get no advice.
    """
    history = list(steps(record))
    states = [record.start(), *(step.state for step in history)]
    chances = [[round(chance, 3) for chance in chances_of_winning(state)] for state in states]
    finished = states[-1].winner is not None
    coaching = advise(states, record.moves, not_own)
    return {
        "chances": chances,
        "swings": biggest_swings(chances[:-1] if finished else chances),
        "players": player_stats(states[0], history),
        "advice": coaching.advice,
        "lessons": coaching.lessons,
    }
