"""The rules of Crazy 8 as a pure function: standard library only, no clock and no randomness.

The names below are public and stay compatible from release to release. The submodules are internal.
"""

from .actions import Action, Event, Refusal
from .house_rules import PRESETS, HouseRules
from .legal import legal_actions
from .reader import MalformedRecord, read_record
from .record import IllegalMove, Record, replay
from .rules import apply
from .state import State, deal, places
from .view import SeatView, seat_view

__all__ = [
    "PRESETS",
    "Action",
    "Event",
    "HouseRules",
    "IllegalMove",
    "MalformedRecord",
    "Record",
    "Refusal",
    "SeatView",
    "State",
    "apply",
    "deal",
    "legal_actions",
    "places",
    "read_record",
    "replay",
    "seat_view",
]
