from typing import NamedTuple

from . import checks
from .actions import Action
from .cards import Cards, wild_rank
from .house_rules import HouseRules
from .state import State


class SeatView(NamedTuple):
    """What one seat may know, and what it may do. A spectator's ``seat`` is None."""

    seat: int | None
    hand: Cards  # sorted as text, so that it does not betray the order of the stock
    rules: HouseRules
    hand_sizes: tuple[int, ...]
    rounds: tuple[int, ...]
    announced: tuple[bool, ...]
    pile: Cards
    stock_size: int
    suit: str
    turn: int
    direction: int
    penalty: int
    requested: bool
    bound: bool
    drew: bool
    winner: int | None
    recent: tuple[Action, ...]
    could_hold: tuple[tuple[int, ...], ...]  # by seat and suit, judging by the suits each seat drew on
    leads: Cards  # cards that fit now; a lone one still has to be announced first
    can_draw: bool
    can_pass: bool
    can_announce: bool
    catchable: tuple[int, ...]

    @property
    def wild(self) -> str:
        return "" if self.seat is None else wild_rank(self.rounds[self.seat])

    @property
    def next_seat(self) -> int:
        return (self.turn + self.direction) % len(self.rounds)


def seat_view(state: State, seat: int | None) -> SeatView:
    """Nothing in the result depends on other hands' cards, the stock's cards or the seed."""
    sizes = tuple(map(len, state.hands))
    on_turn = seat == state.turn and state.winner is None
    can_announce = False
    catchable: tuple[int, ...] = ()
    if seat is not None and state.winner is None and 1 in sizes:
        can_announce = not checks.why_not_announce(state, seat)
        catchable = tuple(
            other for other in range(len(sizes)) if not checks.why_not_catch(state, seat, other)
        )
    return SeatView(
        seat=seat,
        hand=() if seat is None else tuple(sorted(state.hands[seat])),
        rules=state.rules,
        hand_sizes=sizes,
        rounds=state.rounds,
        announced=state.announced,
        pile=state.pile,
        stock_size=len(state.stock),
        suit=state.suit,
        turn=state.turn,
        direction=state.direction,
        penalty=state.penalty,
        requested=state.requested,
        bound=state.bound,
        drew=state.drew,
        winner=state.winner,
        recent=state.recent,
        could_hold=state.could_hold,
        leads=tuple(sorted(checks.leads(state))) if on_turn else (),
        can_draw=on_turn and not checks.why_not_draw(state),
        can_pass=on_turn and not checks.why_not_pass(state),
        can_announce=can_announce,
        catchable=catchable,
    )
