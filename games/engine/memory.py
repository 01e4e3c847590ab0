"""What an attentive player remembers of the suits that each seat drew on.

For one seat, the memory is four numbers in the order of ``SUITS``: the most cards of each suit that
the seat could hold, if it draws only when it has nothing to play. It is built from public moves alone.
"""

from typing import TypeAlias

from .cards import SUITS, Cards

Ceilings: TypeAlias = tuple[int, ...]

RECENT_MOVES = 6


def after_taking(ceilings: Ceilings, count: int) -> Ceilings:
    return tuple([ceiling + count for ceiling in ceilings])


def after_lacking(ceilings: Ceilings, suit: str) -> Ceilings:
    index = SUITS.index(suit)
    return (*ceilings[:index], 0, *ceilings[index + 1 :])


def after_playing(ceilings: Ceilings, cards: Cards, cards_left: int) -> Ceilings:
    lowered = list(ceilings)
    for card in cards:
        lowered[SUITS.index(card[1])] -= 1
    return tuple([max(0, min(ceiling, cards_left)) for ceiling in lowered])
