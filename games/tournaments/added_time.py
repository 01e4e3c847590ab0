"""Why stalling does not pay: the time that the leaders spend thinking is added to their table's game.

Running out the clock only helps someone who is ahead. So whatever a player in the leading half of the table
takes beyond ``FREE_SECONDS`` for a move is played after the heat's time is up. It is read from the log.
"""

from collections import defaultdict

from games.engine import State, apply, deal, places
from games.engine.actions import TURN_VERBS
from games.models import Game

FREE_SECONDS = 5


def time_to_add(game: Game, turn_seconds: int, now: float) -> dict[int, float]:
    """By the seat that took it, with the wait for the next move. No wait counts for more than the timer."""
    state, since = deal(game.seats.count(), game.seed, game.house_rules), game.started_at.timestamp()
    times = game.moves.order_by("sequence").values_list("at", flat=True)
    added: dict[int, float] = defaultdict(float)
    for (action, _by), at in zip(game.moves.actions(), times, strict=False):
        if action.do in TURN_VERBS:
            added[state.turn] += _owed(state, min(at - since, turn_seconds))
            since = at
        state, _events = apply(state, action)
    added[state.turn] += _owed(state, min(now - since, turn_seconds))
    return added


def _owed(state: State, seconds: float) -> float:
    """Someone is in the leading half if at least as many players are behind them as ahead, and one is."""
    standing = places(state)
    ahead = sum(place < standing[state.turn] for place in standing)
    behind = sum(place > standing[state.turn] for place in standing)
    return max(0, seconds - FREE_SECONDS) if behind and behind >= ahead else 0
