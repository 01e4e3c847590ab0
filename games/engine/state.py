from typing import NamedTuple

from .actions import Action
from .cards import PACK, SUITS, Cards
from .house_rules import HouseRules
from .shuffle import shuffle

MIN_PLAYERS, MAX_PLAYERS = 3, 6
# The rules allow a game that never ends. Whoever runs a game stops it after this many moves.
MAX_MOVES = 20_000


class Position(NamedTuple):
    """An arranged table that replaces the deal. The pile is bottom first, the stock top first."""

    hands: tuple[Cards, ...]
    rounds: tuple[int, ...]
    pile: Cards
    stock: Cards
    turn: int


class State(NamedTuple):
    """Everything about a game, secrets included. Show players a ``SeatView`` instead."""

    rules: HouseRules
    seed: str
    hands: tuple[Cards, ...]
    rounds: tuple[int, ...]
    pile: Cards
    stock: Cards
    turn: int
    suit: str
    announced: tuple[bool, ...]
    could_hold: tuple[tuple[int, ...], ...]  # see memory.py
    direction: int = 1
    penalty: int = 0
    requested: bool = False  # a request stands until the next card is played...
    bound: bool = False  # ...but binds the wild card of the next player only
    drew: bool = False
    shuffles: int = 0
    winner: int | None = None
    recent: tuple[Action, ...] = ()

    def __repr__(self) -> str:
        # Keeps hands and the seed out of logs and tracebacks.
        return f"<State rounds={self.rounds} turn={self.turn} top={self.pile[-1]}>"

    @property
    def can_supply(self) -> bool:
        """Whether a card can be drawn, if need be after a reshuffle."""
        return bool(self.stock) or len(self.pile) > 1


def arrange(position: Position, seed: str, rules: HouseRules) -> State:
    """Start from an arranged position, with nothing announced, requested or waiting."""
    return State(
        rules,
        seed,
        *position,
        suit=position.pile[-1][1],
        announced=(False,) * len(position.hands),
        could_hold=tuple((len(hand),) * len(SUITS) for hand in position.hands),
    )


def deal(players: int, seed: str, rules: HouseRules) -> State:
    """Start a game. The same arguments always give the same deal."""
    if not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise ValueError(f"a game has {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}")
    pack, size = shuffle(PACK, seed, 0), rules.first_round
    hands = tuple(pack[seat * size : (seat + 1) * size] for seat in range(players))
    rest = pack[players * size :]
    state = arrange(Position(hands, (size,) * players, rest[:1], rest[1:], 0), seed, rules)
    return state._replace(announced=(size == 1,) * players)


def places(state: State) -> tuple[int, ...]:
    """Each seat's place, from 1: lowest round, then fewest cards. Ties share a place."""
    scores = [(round_, len(hand)) for round_, hand in zip(state.rounds, state.hands, strict=True)]
    return tuple(1 + sum(other < score for other in scores) for score in scores)
