"""A bot that somebody has written: a function from a ``SeatView`` to an ``Action``."""

import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from games.engine import Action, SeatView
from games.engine.reader import read_move
from games.engine.record import move_as_json


def load(name: str) -> Callable[[SeatView], Action]:
    """``name`` is FILE:FUNCTION, with or without ".py". Raises whatever importing the file raises.

    The result raises TypeError or ``MalformedRecord`` when the function returns something that is no move.
    """
    file, _colon, function_name = name.rpartition(":")
    path = Path(file.removesuffix(".py")).expanduser()
    sys.path.insert(0, str(path.parent.resolve()))
    function = getattr(import_module(path.name), function_name)

    def choose(view: SeatView) -> Action:
        action = function(view)
        if not isinstance(action, Action):
            raise TypeError(f"{name} must return a games.engine.Action, not {action!r}")
        cards = list(action.cards) if isinstance(action.cards, tuple) else action.cards
        move = move_as_json(action) | {"seat": view.seat, "cards": cards}
        return read_move(move, len(view.rounds), "move")

    return choose
