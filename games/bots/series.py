"""A series of games between the same bots, and its results."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import sqrt
from random import Random
from statistics import median
from time import perf_counter
from typing import TypedDict

from games.engine import Action, HouseRules, Record, SeatView, replay

from . import LEVELS, Bot
from .match import play_match

Z_95 = 1.96


class Results(TypedDict):
    """The tables are by level. Seats of the same level count together."""

    games: int
    wins: dict[str, int]
    win_rates: dict[str, float]
    margins: dict[str, float]
    ms_per_decision: dict[str, float]
    unfinished: int
    median_turns: float
    seed: str


class Series:
    def __init__(
        self, levels: Sequence[str], seed: str, rules: HouseRules, bots: Mapping[str, Bot] = LEVELS
    ) -> None:
        self._levels, self._seed, self._rules = tuple(levels), seed, rules
        self._bots = {level: self._timed(level, bots[level]) for level in levels}
        self._wins = dict.fromkeys(levels, 0)
        self._seconds = dict.fromkeys(levels, 0.0)
        self._decisions: Counter[str] = Counter()
        self._turns: list[int] = []

    @property
    def next_seating(self) -> tuple[str, ...]:
        """Every bot moves one seat further on after each game."""
        shift = -len(self._turns) % len(self._levels)
        return self._levels[shift:] + self._levels[:shift]

    def play_next(self) -> Record:
        number, seated = len(self._turns), self.next_seating
        record = play_match(seated, f"{self._seed}:{number}", self._rules, self._bots)
        if (winner := replay(record).winner) is not None:
            self._wins[seated[winner]] += 1
        self._turns.append(sum(move.do in ("play", "pass") for move in record.moves))
        return record

    def results(self) -> Results:
        games = len(self._turns)
        return {
            "games": games,
            "wins": dict(self._wins),
            "win_rates": {level: round(wins / games, 4) for level, wins in self._wins.items()},
            "margins": {level: round(margin(wins, games), 4) for level, wins in self._wins.items()},
            "ms_per_decision": {
                level: round(1000 * seconds / max(1, self._decisions[level]), 3)
                for level, seconds in self._seconds.items()
            },
            "unfinished": games - sum(self._wins.values()),
            "median_turns": median(self._turns),
            "seed": self._seed,
        }

    def _timed(self, level: str, bot: Bot) -> Bot:
        def choose(view: SeatView, random: Random) -> Action:
            start = perf_counter()
            action = bot.choose(view, random)
            self._seconds[level] += perf_counter() - start
            self._decisions[level] += 1
            return action

        return bot._replace(choose=choose)


def margin(wins: int, games: int) -> float:
    """Half the width of a 95% Agresti-Coull interval, which claims no certainty after a clean sweep."""
    padded_games = games + Z_95**2
    rate = (wins + Z_95**2 / 2) / padded_games
    return Z_95 * sqrt(rate * (1 - rate) / padded_games)
