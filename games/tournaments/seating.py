"""Who sits with whom in one heat. Pure."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import TypeAlias

from games.engine.state import MAX_PLAYERS, MIN_PLAYERS

BEST_SIZE = 4
REACH = 4  # tables, up or down the standings, among which a player may be moved to avoid a repeat

Meetings: TypeAlias = Counter[frozenset[int]]  # how much each pair should be kept apart


def table_sizes(people: int) -> list[int]:
    """As near to four as they can be, the larger first. Fewer than three people share one table with bots."""
    if people < MIN_PLAYERS:
        return [people] if people else []

    def spread(tables: int) -> list[int]:
        return [people // tables + (table < people % tables) for table in range(tables)]

    choices = map(spread, range(-(-people // MAX_PLAYERS), people // MIN_PLAYERS + 1))
    return min(choices, key=lambda sizes: sum((size - BEST_SIZE) ** 2 for size in sizes))


def seat(in_order: Sequence[int], meetings: Meetings) -> list[list[int]]:
    """Fill the tables in the order given, then swap people between nearby tables while that lessens repeats.

    Each swap lowers the total of ``meetings`` within tables, so the search ends. The nearest swap is tried
    first, which keeps everyone close to their place in the order.
    """
    waiting = iter(in_order)
    tables = [[next(waiting) for _seat in range(size)] for size in table_sizes(len(in_order))]
    pairs = [(upper, upper + gap) for gap in range(1, REACH + 1) for upper in range(len(tables) - gap)]
    while sum(_swap_to_lessen_repeats(tables[upper], tables[lower], meetings) for upper, lower in pairs):
        pass
    return tables


def repeats_at(table: Sequence[int], meetings: Meetings) -> int:
    return sum(meetings[frozenset(pair)] for pair in combinations(table, 2))


def _swap_to_lessen_repeats(upper: list[int], lower: list[int], meetings: Meetings) -> bool:
    if not (before := repeats_at(upper, meetings) + repeats_at(lower, meetings)):
        return False
    for i in reversed(range(len(upper))):
        for j in range(len(lower)):
            upper[i], lower[j] = lower[j], upper[i]
            if repeats_at(upper, meetings) + repeats_at(lower, meetings) < before:
                return True
            upper[i], lower[j] = lower[j], upper[i]
    return False
