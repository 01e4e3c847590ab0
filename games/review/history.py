"""A game's moves played again, for its log and its review."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from games.engine import Action, Event, Record, State
from games.engine.record import steps
from games.models import Game, Move
from games.play.storage import logged_moves


class LoggedStep(NamedTuple):
    number: int  # from 1: the state is the one after this many moves
    action: Action
    by: Move.By
    events: tuple[Event, ...]
    state: State


class History(NamedTuple):
    start: State
    steps: tuple[LoggedStep, ...]

    def state_at(self, number: int) -> State:
        return self.steps[number - 1].state if number else self.start


def history_of(game: Game, seats: int, moves: int) -> History:
    """Holds every hand: show only events from it until the game is over."""
    return _history(game.pk, Record(players=("",) * seats, seed=game.seed, rules=game.house_rules), moves)


@lru_cache(maxsize=12)
def _history(game_id: int, deal: Record, moves: int) -> History:
    log = logged_moves(game_id, moves)
    played = steps(replace(deal, moves=tuple(move.action for move in log)))
    return History(
        deal.start(),
        tuple(
            LoggedStep(n + 1, step.action, log[n].by, step.events, step.state)
            for n, step in enumerate(played)
        ),
    )
