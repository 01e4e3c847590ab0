"""The choices open to a seat, worked out from its view alone."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from .actions import Action
from .cards import JACK_OF_CLUBS, ONE_EYED_JACKS, SUITS, Card, Cards, goes_alone
from .rules import penalty_after
from .view import SeatView


class GroupPlay(NamedTuple):
    cards: Cards  # in the order to lay them
    penalty: int  # left for the next player


def legal_actions(view: SeatView) -> list[Action]:
    """Every legal action, with one play for each outcome.

    Orders of the same cards that leave the same top card and the same penalty are listed once: eight
    jacks can be laid in 7,364 ways. A play that leaves one card is listed with and without announcing.
    """
    seat = view.seat
    if seat is None:
        return []
    actions = [Action(seat, "catch", target=target) for target in view.catchable]
    if view.can_announce:
        actions.append(Action(seat, "announce"))
    else:
        for cards in _plays(view):
            suits = (None, *SUITS) if cards[0][0] == view.wild else (None,)
            announcing = (True, False) if len(view.hand) - len(cards) == 1 else (False,)
            actions += [Action(seat, "play", cards, *choice) for choice in product(suits, announcing)]
    if view.can_draw:
        actions.append(Action(seat, "draw"))
    if view.can_pass:
        actions.append(Action(seat, "pass"))
    return actions


def companions(view: SeatView, lead: Card) -> Cards:
    """The other cards in the hand that may be laid with this one."""
    if goes_alone(lead[0], view.wild):
        return ()
    others = [card for card in view.hand if card[0] == lead[0]]
    others.remove(lead)
    return tuple(others)


def fullest_play(view: SeatView, lead: Card) -> Cards:
    """A card that fits and as many companions as can go without cancelling the seat's own jack of clubs."""
    cards = (lead, *sorted(companions(view, lead), key=lambda card: card == JACK_OF_CLUBS))
    if lead != JACK_OF_CLUBS or not any(card in ONE_EYED_JACKS for card in cards):
        return cards
    other_lead = next((card for card in cards if card != lead and card in view.leads), None)
    if other_lead:
        return fullest_play(view, other_lead)
    return tuple(card for card in cards if card not in ONE_EYED_JACKS)


@lru_cache(maxsize=4096)
def group_plays(held: Cards, leads: Cards, waiting: int) -> tuple[GroupPlay, ...]:
    """One play for each choice among the cards ``held`` of one rank, and each card that can end on top.

    Where the order matters, it is the one that leaves the greatest penalty.
    """
    best: dict[tuple[Cards, Card], GroupPlay] = {}
    for lead in leads:
        others = list(held)
        others.remove(lead)
        for chosen, cards in _starting_with(lead, tuple(others)):
            play = GroupPlay(cards, penalty_after(waiting, cards))
            if play.penalty > best.setdefault((chosen, cards[-1]), play).penalty:
                best[chosen, cards[-1]] = play
    return tuple(best.values())


def natural_play(plays: tuple[GroupPlay, ...], card: Card, hand_size: int) -> Cards:
    """What someone who picks this card most likely means.

    That is to go out if they can, or else to leave the greatest penalty, and then to shed the most cards.
    """

    def appeal(play: GroupPlay) -> tuple[bool, int, int, bool, Card]:
        cards = play.cards
        return len(cards) == hand_size, play.penalty, len(cards), cards[0] == card, cards[-1]

    return max((play for play in plays if card in play.cards), key=appeal).cards


def _plays(view: SeatView) -> list[Cards]:
    by_outcome: dict[tuple[Cards, Card, int], Cards] = {}
    for lead in view.leads:
        for chosen, cards in _starting_with(lead, companions(view, lead)):
            by_outcome.setdefault((chosen, cards[-1], penalty_after(view.penalty, cards)), cards)
    return list(by_outcome.values())


def _starting_with(lead: Card, others: Cards) -> Iterator[tuple[Cards, Cards]]:
    """Plays of this card with any of the others. Each comes sorted, and then in the order to lay it."""
    held = Counter(others)
    for counts in product(*(range(count + 1) for count in held.values())):
        followers = [card for card, count in zip(held, counts, strict=True) for _ in range(count)]
        chosen = tuple(sorted([lead, *followers]))
        for order in _orders(followers):
            yield chosen, (lead, *order)


def _orders(cards: list[Card]) -> Iterator[Cards]:
    """Each top card, with each number of jacks of clubs placed where a one-eyed jack may cancel them."""
    if not cards:
        yield ()
    for top in dict.fromkeys(cards):
        middle = list(cards)
        middle.remove(top)
        clubs = middle.count(JACK_OF_CLUBS)
        others = [card for card in middle if card != JACK_OF_CLUBS]
        for early in range(clubs + 1):
            yield (*[JACK_OF_CLUBS] * early, *others, *[JACK_OF_CLUBS] * (clubs - early), top)
