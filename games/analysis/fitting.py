"""Fit the chance of winning on simulated games, and write games/analysis/chances.json.

Then print, for other games, how often each decile of chances came true. Exits with 1 if one is off by
more than 5 points.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from games.bots import LEVELS, Level
from games.bots.linear_algebra import solve
from games.bots.match import match_steps
from games.bots.weights import save_weights
from games.engine import PRESETS, State

from .chances import WEIGHTS_FILE, Features, chances_from, chances_of_winning, features_by_seat

TABLE_SIZES = (3, 4, 4, 5, 6)
FIRST_ROUNDS = (8, 5, 5, 3, 3, 2)
# Half of the tables have players of unequal skill, as real ones do.
MIXED_LEVELS: tuple[Level, ...] = ("easy", "normal", "normal", "normal", "expert")
# Positions near the end are rare, and they are where chances move.
SHARE_KEPT, SHARE_KEPT_IN_LAST_ROUND = 0.03, 0.15
NEWTON_STEPS = 8
RIDGE = 1.0
TOLERANCE = 0.05

Sample = tuple[list[Features], int]  # each seat's features, and the winner


def simulated_games(purpose: str, preset: str, count: int) -> Iterator[tuple[list[State], int]]:
    """The states of each game before its end, and its winner."""
    for number in range(count):
        seed = f"{purpose}:{preset}:{number}"
        random = Random(seed)
        levels = random.choices(MIXED_LEVELS if number % 2 else ["normal"], k=random.choice(TABLE_SIZES))
        rules = replace(PRESETS[preset], first_round=random.choice(FIRST_ROUNDS))
        *states, last = (state for _, state in match_steps([LEVELS[level] for level in levels], seed, rules))
        if last.winner is not None:
            yield states, last.winner


def fit(preset: str, games: int) -> dict[str, float]:
    random = Random(preset)
    samples = [
        (features_by_seat(state), winner)
        for states, winner in simulated_games("fit", preset, games)
        for state in states
        if random.random() < (SHARE_KEPT_IN_LAST_ROUND if 1 in state.rounds else SHARE_KEPT)
    ]
    weights = dict.fromkeys(sorted({name for seats, _ in samples for seat in seats for name in seat}), 0.0)
    for _ in range(NEWTON_STEPS):
        weights = newton_step(samples, weights)
    return {name: round(weight, 4) for name, weight in weights.items()}


def newton_step(samples: list[Sample], weights: dict[str, float]) -> dict[str, float]:
    """Move towards the weights under which the actual winners were likeliest."""
    slope = {name: -RIDGE * weight for name, weight in weights.items()}
    curvature = {name: {other: RIDGE * (name == other) for other in weights} for name in weights}
    for seats, winner in samples:
        mean: Features = defaultdict(float)
        for seat, (features, chance) in enumerate(zip(seats, chances_from(seats, weights), strict=True)):
            add_outer_product(curvature, features, chance)
            for name, amount in features.items():
                slope[name] += ((seat == winner) - chance) * amount
                mean[name] += chance * amount
        add_outer_product(curvature, mean, -1)
    changes = solve([list(row.values()) for row in curvature.values()], list(slope.values()))
    return {name: weights[name] + change for name, change in zip(weights, changes, strict=True)}


def add_outer_product(matrix: dict[str, dict[str, float]], features: Features, scale: float) -> None:
    for name, amount in features.items():
        row, scaled = matrix[name], scale * amount
        for other, other_amount in features.items():
            row[other] += scaled * other_amount


def print_calibration(games: int) -> float:
    """Print the table for every third position of fresh games, and return the widest gap."""
    counts, predicted, won = [0] * 10, [0.0] * 10, [0] * 10
    for preset in PRESETS:
        for states, winner in simulated_games("held-out", preset, games):
            for state in states[::3]:
                for seat, chance in enumerate(chances_of_winning(state)):
                    decile = min(9, int(chance * 10))
                    counts[decile] += 1
                    predicted[decile] += chance
                    won[decile] += seat == winner
    print("| chance given | cases | mean chance | won |\n|---|---|---|---|")
    gaps = []
    for decile, count in enumerate(counts):
        if count:
            mean, share = predicted[decile] / count, won[decile] / count
            print(f"| {decile * 10}-{decile * 10 + 10}% | {count:,} | {mean:.1%} | {share:.1%} |")
            gaps.append(abs(mean - share))
    return max(gaps)


def main() -> None:
    """Run by ``scripts/fit-chances``."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=3500, help="games of each preset to fit to")
    parser.add_argument("--check-games", type=int, default=1500, help="games of each preset to check on")
    parser.add_argument("--check-only", action="store_true", help="keep the current weights")
    options = parser.parse_args()
    if not options.check_only:
        for preset in PRESETS:
            save_weights(preset, fit(preset, options.games), WEIGHTS_FILE)
    gap = print_calibration(options.check_games)
    print(f"\nWidest gap: {gap * 100:.1f} points")
    sys.exit(gap > TOLERANCE)
