"""What each seat did in one game that a group keeps records of."""

from collections.abc import Sequence

from games.engine import apply, deal
from games.models import Game, Move, Seat

FIELDS = ["biggest_penalty", "comeback"]


def note_highlights(game: Game, seats: Sequence[Seat]) -> None:
    """Set ``FIELDS`` on the seats, in memory. A stacked penalty goes to whoever added to it last."""
    state = deal(len(seats), game.seed, game.house_rules)
    rounds_behind = [0] * len(seats)
    attacker: Seat | None = None  # who laid the last card, unless a bot did
    for action, by in game.moves.actions():
        state, events = apply(state, action)
        for event in events:
            if event.kind == "played":
                attacker = seats[action.seat] if by is Move.By.PLAYER else None
            elif event.kind == "drew_penalty" and attacker:
                attacker.biggest_penalty = max(attacker.biggest_penalty, event.number)
            elif event.kind == "new_round":
                lead = min(state.rounds)
                rounds_behind = [
                    max(most, r - lead) for most, r in zip(rounds_behind, state.rounds, strict=True)
                ]
    if state.winner is not None:
        seats[state.winner].comeback = rounds_behind[state.winner]
