"""Arranged tables for the tests of the bots and of the analysis."""

from games.engine import Action, HouseRules, Record
from games.engine.state import Position


def arranged(hand, top, *moves, rivals=("KH QH 9S", "KS QS 9H"), rounds=(8, 8, 8), stock="3D 5D 6D 7D 9D TD"):
    """A record in which seat 0, holding ``hand``, is on turn. Cards are separated by spaces."""
    hands = tuple(tuple(cards.split()) for cards in (hand, *rivals))
    position = Position(hands, rounds, (top,), tuple(stock.split()), 0)
    return Record(
        players=("Ana", "Ben", "Cléo"), seed="s", rules=HouseRules(), position=position, moves=moves
    )


def play(seat, cards, suit=None, announce=False):
    return Action(seat, "play", tuple(cards.split()), suit, announce)
