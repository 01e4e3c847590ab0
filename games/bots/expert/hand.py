"""What a hand is worth by itself, as named features."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from games.engine.cards import JACK_OF_CLUBS, ONE_EYED_JACKS, SUITS, Cards, goes_alone

Features: TypeAlias = dict[str, float]

# Larger counts are too rare to earn a weight each.
MOST_PLAYS, MOST_WILDS, MOST_STAGES = 9, 3, 5


class Shape(NamedTuple):
    """A hand seen as the plays that it takes to empty it, wild cards apart."""

    stage: str  # prefixes the features whose worth depends on how near the hand is to going out
    ways_to_follow: dict[str, int]  # by suit, the plays that could start with it
    ranks: frozenset[str]
    features: Features


@lru_cache(maxsize=4096)
def shape_of(hand: Cards, wild: str) -> Shape:
    plain = [card for card in hand if card[0] != wild]
    wilds = len(hand) - len(plain)
    plays = _suits_of_each_play(plain, wild)
    ways_to_follow = dict.fromkeys(SUITS, 0)
    for suits in plays:
        for suit in suits:
            ways_to_follow[suit] += 1
    stuck_in_suit = Counter(suit for suits in plays if len(suits) == 1 for suit in suits)
    stage = f"{min(len(plays), MOST_STAGES)} plays {'with' if wilds else 'without'} wild"
    length = "short hand" if len(plays) <= 2 else "long hand"
    features: Features = {
        f"{min(len(plays), MOST_PLAYS)} plays and {min(wilds, MOST_WILDS)} wilds": 1,
        "further plays": max(0, len(plays) - MOST_PLAYS),
        "further wilds": max(0, wilds - MOST_WILDS),
        f"{stage}: {sum(map(bool, ways_to_follow.values()))} suits": 1,
        f"{stage}: plays that can change suit": sum(len(suits) > 1 for suits in plays),
        f"{stage}: most plays stuck in one suit": max(stuck_in_suit.values(), default=0),
        f"{length}: cards that ride along": len(plain) - len(plays),
        f"{length}: holds a two": any(card[0] == "2" for card in hand),
        f"{length}: holds a one-eyed jack": any(card in ONE_EYED_JACKS for card in hand),
        f"{length}: holds a jack of clubs": JACK_OF_CLUBS in hand,
        f"{length}: aces": sum(card[0] == "A" for card in plain),
        f"{length}: fours": sum(card[0] == "4" for card in plain),
    }
    present = {name: amount for name, amount in features.items() if amount}
    return Shape(stage, ways_to_follow, frozenset(card[0] for card in plain), present)


def _suits_of_each_play(cards: list[str], wild: str) -> list[set[str]]:
    alone: list[set[str]] = []
    together: dict[str, set[str]] = {}
    for card in cards:
        if goes_alone(card[0], wild):
            alone.append({card[1]})
        else:
            together.setdefault(card[0], set()).add(card[1])
    return [*alone, *together.values()]
