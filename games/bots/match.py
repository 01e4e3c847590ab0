"""Whole games between bots, with no database or clock."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from random import Random

from games.engine import Action, HouseRules, Record, State, apply, deal, seat_view
from games.engine.state import MAX_MOVES

from . import LEVELS, Bot


class BotFault(Exception):
    """The bot on turn raised, or its ``action`` was refused. The cause is the exception's ``__cause__``."""

    def __init__(self, state: State, action: Action | None) -> None:
        self.state, self.action = state, action


def play_match(
    levels: Sequence[str], seed: str, rules: HouseRules, bots: Mapping[str, Bot] = LEVELS
) -> Record:
    """Play one level a seat until a win or ``MAX_MOVES``. The same arguments give the same record."""
    moves = tuple(action for action, _ in match_steps([bots[level] for level in levels], seed, rules))
    return Record(players=tuple(levels), seed=seed, rules=rules, moves=moves)


def match_steps(bots: Sequence[Bot], seed: str, rules: HouseRules) -> Iterator[tuple[Action, State]]:
    """Each move of a game, with the state after it."""
    return islice(steps_from(deal(len(bots), seed, rules), bots, Random(seed)), MAX_MOVES)


def steps_from(state: State, bots: Sequence[Bot], random: Random) -> Iterator[tuple[Action, State]]:
    """The rest of a game, which may never end."""
    while state.winner is None:
        action = None
        try:
            action = _catch(bots, state) or bots[state.turn].choose(seat_view(state, state.turn), random)
            state, _ = apply(state, action)
        except Exception as error:
            raise BotFault(state, action) from error
        yield action, state


def _catch(bots: Sequence[Bot], state: State) -> Action | None:
    # Building every seat's view at every move would double the cost of a game.
    if all(len(hand) != 1 or said for hand, said in zip(state.hands, state.announced, strict=True)):
        return None
    for offset in range(len(bots)):
        seat = (state.turn + offset) % len(bots)
        if bots[seat].catches and (targets := seat_view(state, seat).catchable):
            return Action(seat, "catch", target=targets[0])
    return None
