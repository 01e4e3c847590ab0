"""Learn the expert's weights from games against normal bots, and write games/bots/expert/weights.json.

This is least-squares policy iteration. Each pass plays with the current weights, then solves for those
by which a position is worth the rounds gained over the next few turns, plus the position then reached.
"""

import argparse
from collections import defaultdict
from random import Random

from games.bots import LEVELS, Bot
from games.bots.linear_algebra import solve
from games.bots.match import match_steps
from games.bots.weights import Weights, save_weights
from games.engine import PRESETS, Action, HouseRules, SeatView

from .appraisal import WEIGHTS_FILE, Appraisal
from .choice import candidates
from .hand import Features
from .rivals import threats

TABLE_SIZES = (4, 3, 4, 5, 4, 4, 6, 4, 4)
TURNS_AHEAD = 3
DISCOUNT = 0.98  # for each turn
EXPLORATION = 0.03  # share of moves picked at random, so that positions the weights avoid are still seen
MEMORY = 0.75  # how much of the earlier passes' evidence each pass keeps
RIDGE = 3.0  # holds the weights of rare features near zero


class Learner:
    """Plays one game, noting the position that each of its turns leaves and the rounds gained after it."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.positions: list[Features] = []
        self.gains: list[float] = []

    def choose(self, view: SeatView, random: Random) -> Action:
        moves = candidates(view)
        if len(moves) == 1 and moves[0].do in ("draw", "announce"):
            return moves[0]
        appraisal = Appraisal(view, self.weights)
        if len(moves) == 1 or random.random() < EXPLORATION:
            move = random.choice(moves)
        elif self.weights:
            move = max(moves, key=appraisal.value)
        else:
            move = LEVELS["normal"].choose(view, random)
        if move.do != "draw":
            self.positions.append(appraisal.features(move))
            self.gains.append(0)
        return move

    def play(self, players: int, seat: int, seed: str, rules: HouseRules) -> bool:
        bots = [LEVELS["normal"]] * players
        bots[seat] = Bot(self.choose, catches=True)
        rounds = (rules.first_round,) * players
        for move, state in match_steps(bots, seed, rules):
            if state.rounds != rounds and self.gains:
                self.gains[-1] += 1 if move.seat == seat else -threats(rounds, seat)[move.seat]
            rounds = state.rounds
        return rounds[seat] == 0


class Evidence:
    """The linear equations that the weights should satisfy, one for each feature."""

    def __init__(self) -> None:
        self.rows: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        self.targets: dict[str, float] = defaultdict(float)

    def add(self, game: Learner) -> None:
        for turn, position in enumerate(game.positions):
            then = turn + TURNS_AHEAD
            gain = sum(DISCOUNT**wait * gain for wait, gain in enumerate(game.gains[turn:then]))
            change = dict(position)
            for name, amount in (game.positions[then] if then < len(game.positions) else {}).items():
                change[name] = change.get(name, 0) - DISCOUNT**TURNS_AHEAD * amount
            for name, amount in position.items():
                self.targets[name] += amount * gain
                row = self.rows[name]
                for other, difference in change.items():
                    row[other] += amount * difference

    def fade(self) -> None:
        for row in (self.targets, *self.rows.values()):
            for name in row:
                row[name] *= MEMORY

    def weights(self) -> Weights:
        names = sorted(self.rows)
        matrix = [[self.rows[name][other] + RIDGE * (name == other) for other in names] for name in names]
        solution = solve(matrix, [self.targets[name] for name in names])
        return {name: round(weight, 4) for name, weight in zip(names, solution, strict=True)}


def tune(preset: str, passes: int, games: int) -> Weights:
    weights: Weights = {}
    evidence = Evidence()
    for number in range(1, passes + 1):
        evidence.fade()
        wins = 0
        for game in range(games):
            learner, players = Learner(weights), TABLE_SIZES[game % len(TABLE_SIZES)]
            wins += learner.play(players, game % players, f"tune:{number}:{game}", PRESETS[preset])
            evidence.add(learner)
        weights = evidence.weights()
        print(f"{preset}, pass {number}: won {wins / games:.1%} while exploring", flush=True)
    return weights


def main() -> None:
    """Run by ``scripts/tune-expert``."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", choices=PRESETS, help="tune one preset and keep the other's weights")
    parser.add_argument("--passes", type=int, default=7)
    parser.add_argument("--games", type=int, default=350, help="games in each pass")
    options = parser.parse_args()
    for preset in [options.preset] if options.preset else PRESETS:
        save_weights(preset, tune(preset, options.passes, options.games), WEIGHTS_FILE)
