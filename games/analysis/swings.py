"""The moves that changed someone's chance of winning most."""

from collections.abc import Sequence
from heapq import nlargest
from typing import TypedDict

SWINGS_SHOWN = 3


class Swing(TypedDict):
    """The move that led to ``step`` changed this seat's chance from ``before`` to ``after``."""

    step: int
    seat: int
    before: float
    after: float


def biggest_swings(chances: Sequence[Sequence[float]]) -> list[Swing]:
    """In step order. A move counts once, for the seat that it affected most."""
    swings = [_swing(step, chances[step - 1], chances[step]) for step in range(1, len(chances))]
    biggest = nlargest(SWINGS_SHOWN, filter(_size, swings), key=_size)
    return sorted(biggest, key=lambda swing: swing["step"])


def turning_point(chances: Sequence[Sequence[float]], winner: int, after_step: int = 0) -> Swing | None:
    """The move that raised the winner's chance most, before the last quarter of the game.

    Later moves swing the most, but only because they finish what was decided earlier.
    """
    last = after_step + (len(chances) - 2 - after_step) * 3 // 4
    rises = [
        Swing(step=step, seat=winner, before=chances[step - 1][winner], after=chances[step][winner])
        for step in range(after_step + 1, last + 1)
        if chances[step][winner] > chances[step - 1][winner]
    ]
    return max(rises, key=_size, default=None)


def _swing(step: int, before: Sequence[float], after: Sequence[float]) -> Swing:
    seat = max(range(len(before)), key=lambda seat: abs(after[seat] - before[seat]))
    return {"step": step, "seat": seat, "before": before[seat], "after": after[seat]}


def _size(swing: Swing) -> float:
    return abs(swing["after"] - swing["before"])
