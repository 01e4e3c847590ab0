"""What an action does."""

from dataclasses import replace
from typing import TypeVar

from . import memory
from .actions import Action, Event, Refusal
from .cards import JACK_OF_CLUBS, ONE_EYED_JACKS, Cards, wild_rank
from .checks import why_not
from .house_rules import SWITCHES
from .shuffle import shuffle
from .state import State

T = TypeVar("T")

TWO_COSTS, JACK_COSTS = 2, 5


def apply(state: State, action: Action) -> tuple[State, tuple[Event, ...]]:
    """Return the next state and what everyone saw happen.

    Raises ``Refusal`` if the rules forbid the action, and ValueError if it names no seat, card or verb.
    """
    if code := why_not(state, action):
        raise Refusal(code)
    events: list[Event] = []
    state = _EFFECTS[action.do](state, action, events)
    return state._replace(recent=(*state.recent[1 - memory.RECENT_MOVES :], action)), tuple(events)


def house_rule_allowing(state: State, action: Action) -> str | None:
    """The one house rule that, set the other way, would allow this refused action."""
    for name in SWITCHES:
        rules = replace(state.rules, **{name: not getattr(state.rules, name)})
        if not why_not(state._replace(rules=rules), action):
            return name
    return None


def penalty_after(waiting: int, cards: Cards) -> int:
    """The penalty left for the next player once these cards have acted, in order."""
    for card in cards:
        if card[0] == "2":
            waiting += TWO_COSTS
        elif card == JACK_OF_CLUBS:
            waiting += JACK_COSTS
        elif card in ONE_EYED_JACKS:
            waiting = 0
    return waiting


def _play(state: State, action: Action, events: list[Event]) -> State:
    seat, cards, seats = action.seat, action.cards, len(state.hands)
    hand = list(state.hands[seat])
    for card in cards:
        hand.remove(card)
    events.append(Event("played", seat, cards, action.suit))
    announces = action.announce and len(hand) == 1
    if announces:
        events.append(Event("announced", seat))

    rank, round_ = cards[0][0], state.rounds[seat]
    wins = not hand and round_ == 1
    acts = not wins and (state.rules.wild_keeps_action or rank != wild_rank(round_))
    direction = state.direction
    if acts and rank == "4":
        direction = -direction
        events.append(Event("reversed", seat))
    turn = (seat + direction) % seats
    if acts and rank == "A":
        events.append(Event("skipped", turn))
        turn = (turn + direction) % seats
    penalty = penalty_after(state.penalty, cards) if acts else 0
    if state.penalty and any(card in ONE_EYED_JACKS for card in cards):
        events.append(Event("cancelled", seat))
    if penalty:
        events.append(Event("threatened", turn, number=penalty))

    state = state._replace(
        hands=_put(state.hands, seat, tuple(hand)),
        pile=state.pile + cards,
        suit=action.suit or cards[-1][1],
        turn=turn,
        direction=direction,
        penalty=penalty,
        requested=bool(action.suit),
        bound=bool(action.suit),
        drew=False,
        announced=_put(state.announced, seat, announces),
        could_hold=_put(
            state.could_hold, seat, memory.after_playing(state.could_hold[seat], cards, len(hand))
        ),
    )
    return state if hand else _go_out(state, seat, events)


def _go_out(state: State, seat: int, events: list[Event]) -> State:
    round_ = state.rounds[seat] - 1
    state = state._replace(rounds=_put(state.rounds, seat, round_))
    if not round_:
        events.append(Event("won", seat))
        return state._replace(winner=seat)
    state, taken = _take(state, seat, round_, events)
    events.append(Event("new_round", seat, number=round_))
    return state._replace(announced=_put(state.announced, seat, taken == 1))


def _draw(state: State, action: Action, events: list[Event]) -> State:
    seat = action.seat
    if not state.penalty:
        state, taken = _take(state._replace(drew=True, could_hold=_lacking(state)), seat, 1, events)
        events.append(Event("drew", seat, number=taken))
        return state
    ends_turn = state.rules.jack_ends_turn and state.pile[-1][0] == "J"
    state, taken = _take(state._replace(penalty=0), seat, state.penalty, events)
    events.append(Event("drew_penalty", seat, number=taken))
    return _end_turn(state) if ends_turn else state


def _pass(state: State, action: Action, events: list[Event]) -> State:
    events.append(Event("passed", action.seat))
    return _end_turn(state._replace(could_hold=_lacking(state)))


def _announce(state: State, action: Action, events: list[Event]) -> State:
    events.append(Event("announced", action.seat))
    return state._replace(announced=_put(state.announced, action.seat, True))


def _catch(state: State, action: Action, events: list[Event]) -> State:
    assert action.target is not None
    state, taken = _take(state, action.target, state.rules.catch_penalty, events)
    events.append(Event("caught", action.seat, number=taken, target=action.target))
    return state


_EFFECTS = {"play": _play, "draw": _draw, "pass": _pass, "announce": _announce, "catch": _catch}


def _end_turn(state: State) -> State:
    return state._replace(turn=(state.turn + state.direction) % len(state.hands), bound=False, drew=False)


def _take(state: State, seat: int, wanted: int, events: list[Event]) -> tuple[State, int]:
    """Give a seat up to ``wanted`` cards; what the table cannot supply is forgiven."""
    taken, stock, pile, shuffles = state.stock[:wanted], state.stock[wanted:], state.pile, state.shuffles
    if (missing := wanted - len(taken)) and len(pile) > 1:
        shuffles += 1
        stock, pile = shuffle(pile[:-1], state.seed, shuffles), pile[-1:]
        taken, stock = taken + stock[:missing], stock[missing:]
        events.append(Event("reshuffled", seat))
    if not taken:
        return state, 0
    return state._replace(
        hands=_put(state.hands, seat, state.hands[seat] + taken),
        stock=stock,
        pile=pile,
        shuffles=shuffles,
        announced=_put(state.announced, seat, False),
        could_hold=_put(state.could_hold, seat, memory.after_taking(state.could_hold[seat], len(taken))),
    ), len(taken)


def _lacking(state: State) -> tuple[memory.Ceilings, ...]:
    return _put(state.could_hold, state.turn, memory.after_lacking(state.could_hold[state.turn], state.suit))


def _put(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    changed = list(items)
    changed[index] = item
    return tuple(changed)
