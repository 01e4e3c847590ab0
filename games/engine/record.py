"""A game record: all that is needed to play a game again."""

from collections import deque
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from .actions import Action, Event, Refusal
from .house_rules import HouseRules
from .proof import Proof
from .rules import apply
from .state import Position, State, arrange, deal

FORMAT = "crazy8/1"


@dataclass(frozen=True, kw_only=True)
class Record:
    players: tuple[str, ...]
    seed: str = field(repr=False)
    moves: tuple[Action, ...] = ()
    rules: HouseRules = field(default_factory=HouseRules)
    position: Position | None = None
    proof: Proof | None = field(default=None, repr=False)

    def start(self) -> State:
        if self.position:
            return arrange(self.position, self.seed, self.rules)
        return deal(len(self.players), self.seed, self.rules)

    def as_json(self) -> dict[str, Any]:
        """The record in the ``crazy8/1`` format, ready for ``json.dumps``."""
        data = {"format": FORMAT, "players": self.players, "rules": asdict(self.rules), "seed": self.seed}
        if self.position:
            data["position"] = self.position._asdict()
        if self.proof:
            data["deal_proof"] = self.proof._asdict()
        return {**data, "moves": [move_as_json(move) for move in self.moves]}


class Step(NamedTuple):
    action: Action
    events: tuple[Event, ...]
    state: State  # after the action


class IllegalMove(Exception):
    """A record's move number ``index``, from 0, was refused. ``state`` is the game just before it."""

    def __init__(self, index: int, code: str, state: State) -> None:
        super().__init__(f"move {index} is refused: {code}")
        self.index, self.code, self.state = index, code, state


def steps(record: Record) -> Iterator[Step]:
    """Yield each legal move in turn, then raise ``IllegalMove`` if one is not."""
    state = record.start()
    for index, action in enumerate(record.moves):
        try:
            state, events = apply(state, action)
        except Refusal as refusal:
            raise IllegalMove(index, refusal.code, state) from None
        yield Step(action, events, state)


def replay(record: Record) -> State:
    """The state after the last move. Raises ``IllegalMove``."""
    last = deque(steps(record), maxlen=1)
    return last[0].state if last else record.start()


def move_as_json(move: Action) -> dict[str, Any]:
    defaults = Action._field_defaults
    return {
        key: value for key, value in move._asdict().items() if key not in defaults or value != defaults[key]
    }


def summary(state: State) -> dict[str, Any]:
    """A state as ``replay --json`` prints it."""
    return {
        "hands": [sorted(hand) for hand in state.hands],
        "rounds": list(state.rounds),
        "top": state.pile[-1],
        "stock": len(state.stock),
        "winner": state.winner,
        "suit": state.suit,
        "turn": state.turn,
        "direction": state.direction,
        "penalty": state.penalty,
        "announced": list(state.announced),
    }
