"""Checks that whoever ran out of time had been given all of it. Times are by the machine's clock."""

from typing import NamedTuple

from games.engine.actions import TURN_VERBS

TOLERANCE = 0.1  # seconds, since the end of an outage is known only so well


class Outage(NamedTuple):
    """A time during which nobody could move."""

    cause: str
    began: float
    ended: float


def early_timeouts(log, opened_at, turn_seconds, outages):
    turn_began = opened_at
    for number, move in enumerate(log):
        if move.by == "timeout" and move.at != turn_began:  # one timeout can make several moves
            # An outage gives nothing back to a turn that had run out before it.
            cut_by = [outage for outage in outages if outage.began < min(move.at, turn_began + turn_seconds)]
            starts = [(turn_began, "its turn began"), *((outage.ended, outage.cause) for outage in cut_by)]
            start, event = max(starts)
            if move.at - start < turn_seconds - TOLERANCE:
                yield f"move {number} timed out {move.at - start:.2f} s after {event}, not {turn_seconds} s"
        if move.verb in TURN_VERBS:
            turn_began = move.at
