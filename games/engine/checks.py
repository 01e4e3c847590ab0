"""What the rules allow. Each function gives the code of the rule in the way, or None."""

from .actions import Action
from .cards import DECK, JACK_OF_CLUBS, ONE_EYED_JACKS, SUITS, Card, Cards, goes_alone, wild_rank
from .state import State


def why_not(state: State, action: Action) -> str | None:
    if state.winner is not None:
        return "game_over"
    if not 0 <= action.seat < len(state.hands):
        raise ValueError(f"no seat {action.seat}")
    match action.do:
        case "announce":
            return why_not_announce(state, action.seat)
        case "catch":
            return why_not_catch(state, action.seat, action.target)
        case _ if action.seat != state.turn:
            return "not_your_turn"
        case "play":
            return why_not_play(state, action)
        case "draw":
            return why_not_draw(state)
        case "pass":
            return why_not_pass(state)
    raise ValueError(f"no verb {action.do!r}")


def why_not_lead(state: State, card: Card) -> str | None:
    """Whether the player on turn may lay this card first."""
    is_wild = card[0] == wild_rank(state.rounds[state.turn])
    if state.penalty:
        # Whatever started a waiting penalty, a card of that rank is on top.
        if state.pile[-1][0] == "J":
            return None if card == JACK_OF_CLUBS or card in ONE_EYED_JACKS else "answer_jack"
        if card[0] != "2":
            return "answer_two"
        return "wild_two_has_no_action" if is_wild and not state.rules.wild_keeps_action else None
    if card[1] == state.suit:
        return None
    if is_wild:
        return "wild_bound" if state.bound and not state.rules.wild_after_request else None
    if state.requested:
        return "suit_requested"
    if card[0] == state.pile[-1][0]:
        return None if state.rules.match_rank else "rank_not_enough"
    return "wrong_suit_or_rank" if state.rules.match_rank else "wrong_suit"


def leads(state: State) -> Cards:
    """The cards that fit in the hand on turn, each named once."""
    return tuple([card for card in dict.fromkeys(state.hands[state.turn]) if not why_not_lead(state, card)])


def why_not_play(state: State, action: Action) -> str | None:
    cards, hand = action.cards, state.hands[action.seat]
    if not cards or action.suit not in (None, *SUITS):
        raise ValueError("a play needs cards, and any suit it requests must exist")
    for card in cards:
        if cards.count(card) > hand.count(card):
            if card not in DECK:
                raise ValueError(f"no card {card!r}")
            return "not_in_hand"
    rank, wild = cards[0][0], wild_rank(state.rounds[action.seat])
    if len(cards) > 1:
        if any(card[0] != rank for card in cards):
            return "mixed_ranks"
        if goes_alone(rank, wild):
            return "goes_alone"
    if code := why_not_lead(state, cards[0]):
        return code
    if action.suit and rank != wild:
        return "only_wild_requests"
    if len(hand) == 1 and not state.announced[action.seat]:
        return "announce_first"
    return None


def why_not_draw(state: State) -> str | None:
    if state.penalty:
        return None
    if state.drew:
        return "already_drew"
    return None if state.can_supply else "nothing_to_draw"


def why_not_pass(state: State) -> str | None:
    if state.penalty:
        return "penalty_waits"
    if state.drew:
        return None
    if state.can_supply:
        return "draw_first"
    return "must_play" if leads(state) else None


def why_not_announce(state: State, seat: int) -> str | None:
    if len(state.hands[seat]) != 1:
        return "not_last_card"
    return "already_announced" if state.announced[seat] else None


def why_not_catch(state: State, seat: int, target: int | None) -> str | None:
    if target is None or not 0 <= target < len(state.hands):
        raise ValueError(f"no seat {target} to catch")
    if target == seat:
        return "catch_self"
    if why_not_announce(state, target):
        return "nothing_to_catch"
    return None if state.can_supply else "no_cards_for_catch"
