"""Each seat's chance of winning, with all hands face up and nothing known of the players' skill.

A seat's score is a weighted sum of named features, and its chance is proportional to ``exp(score)``.
``fitting.py`` fits the weights.
"""

from collections.abc import Sequence
from functools import lru_cache
from math import exp, log, sqrt
from pathlib import Path
from typing import TypeAlias

from games.bots.weights import Weights, weights_for
from games.engine import State
from games.engine.cards import Cards, goes_alone, wild_rank
from games.engine.checks import leads

Features: TypeAlias = dict[str, float]

WEIGHTS_FILE = Path(__file__).with_name("chances.json")

# Left as fitted, the weights overrate a clear favourite by up to 5 points. Shrinking them evens that out.
SHRINKAGE = 0.93


def chances_of_winning(state: State) -> list[float]:
    if state.winner is not None:
        return [float(seat == state.winner) for seat in range(len(state.hands))]
    return chances_from(features_by_seat(state), weights_for(state.rules, WEIGHTS_FILE), SHRINKAGE)


def chances_from(seats: Sequence[Features], weights: Weights, shrinkage: float = 1) -> list[float]:
    scores = [sum([weights.get(name, 0) * amount for name, amount in seat.items()]) for seat in seats]
    best = max(scores)
    odds = [exp(shrinkage * (score - best)) for score in scores]
    total = sum(odds)
    return [share / total for share in odds]


def features_by_seat(state: State) -> list[Features]:
    return [_features(state, seat) for seat in range(len(state.hands))]


def _features(state: State, seat: int) -> Features:
    round_, leading_round = state.rounds[seat], min(state.rounds)
    behind = round_ - leading_round
    plays, wilds, suits = _hand_summary(state.hands[seat], wild_rank(round_))
    on_turn = seat == state.turn
    # The same hand counts for more as the end comes near.
    stage = "last round" if round_ == 1 else "near the end" if leading_round <= 2 else "earlier"
    nearness = 1 / sqrt(leading_round)
    features: Features = {
        f"rounds behind a leader in round {leading_round}": behind,
        "rounds behind, squared": behind**2 * nearness,
        f"in round {round_}": 1,
        f"{stage}: plays needed": plays * nearness,
        f"{stage}: log of plays needed": log(1 + plays) * nearness,
        f"{stage}: wilds": min(wilds, 2) * nearness,
        f"{stage}: suits": suits * nearness,
    }
    if not plays:
        features[f"{stage}: only wilds"] = nearness / max(1, wilds)
    if on_turn and plays + wilds == 1 and leads(state):
        features[f"{stage}: can go out now"] = nearness
    elif on_turn and state.penalty and not leads(state):
        features[f"{stage}: log of penalty to draw"] = log(1 + state.penalty) * nearness / max(1, plays)
    elif plays == 1 and not wilds and any(card[1] == state.suit for card in state.hands[seat]):
        features[f"{stage}: last play fits"] = nearness
    return features


@lru_cache(maxsize=256)
def _hand_summary(hand: Cards, wild: str) -> tuple[int, int, int]:
    """The plays needed to shed all but the wild cards, the wild cards, and the suits of the others."""
    plain = [card for card in hand if card[0] != wild]
    together = [card[0] for card in plain if not goes_alone(card[0], wild)]
    plays = len(plain) - len(together) + len(set(together))
    return plays, len(hand) - len(plain), len({card[1] for card in plain})
