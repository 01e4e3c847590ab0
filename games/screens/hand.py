"""The region ``hand``, which tells the page every play on offer so that it need know no rule."""

from collections.abc import Iterable
from functools import lru_cache

from games.engine import SeatView
from games.engine.cards import JACK_OF_CLUBS, ONE_EYED_JACKS, RANKS, Card, Cards, wild_rank
from games.engine.legal import companions, group_plays, natural_play

from .region import Region, region

# In this order of suits the colours alternate.
_PLACE_IN_HAND = {card: place for place, card in enumerate(rank + suit for suit in "CDSH" for rank in RANKS)}


def by_suit(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=_PLACE_IN_HAND.__getitem__)


def hand_on_turn(view: SeatView) -> Region:
    proposals, groups = {}, {}
    for lead in view.leads:
        proposals[lead] = lead
        if others := companions(view, lead):
            held = tuple(sorted((lead, *others)))
            leads = tuple([card for card in view.leads if card[0] == lead[0]])
            plays = group_plays(held, leads, view.penalty)
            proposals[lead] = " ".join(natural_play(plays, lead, len(view.hand)))
            groups[lead[0]] = ",".join([" ".join((*play.cards, str(play.penalty))) for play in plays])
    return region("hand", on_turn=True, final=_is_final(view.hand, view.wild)).filled(
        hints=_hints(view, bool(groups)),
        groups=",".join(groups.values()),
        cards=_cards(view.hand, view.wild, proposals),
    )


@lru_cache(maxsize=2048)  # it stays the same while the others play
def waiting_hand(hand: Cards, wild: str) -> Region:
    return region("hand", on_turn=False, final=_is_final(hand, wild)).filled(cards=_cards(hand, wild, {}))


def _is_final(hand: Cards, wild: str) -> bool:
    """No suit is worth asking for after the last card of the last round."""
    return len(hand) == 1 and wild == wild_rank(1)


def _cards(hand: Cards, wild: str, proposals: dict[Card, str]) -> tuple[Region, ...]:
    cards, previous = [], ""
    for card in by_suit(hand):
        cards.append(_card(card, card == previous, card[0] == wild, proposals.get(card, "")))
        previous = card
    return tuple(cards)


@lru_cache(maxsize=4096)
def _card(card: Card, twin: bool, wild: bool, proposed: str) -> Region:
    return region("card", card=card, twin=twin, wild=wild, proposed=proposed)


def _hints(view: SeatView, can_lay_several: bool) -> str:
    """The hints that matter on this turn, the most pressing first."""
    top_rank, ranks = view.pile[-1][0], {card[0] for card in view.leads}
    cues = {
        "facing-two": view.penalty and top_rank == "2",
        "facing-jack": view.penalty and top_rank == "J",
        "last-card": len(view.hand) == 2 and view.leads,
        "request": view.bound,
        "follow": not view.penalty,
        "wild": view.wild in ranks,
        "several": can_lay_several,
        "jack": JACK_OF_CLUBS in view.leads,
        "one-eye": any(jack in view.leads for jack in ONE_EYED_JACKS),
        "two": "2" in ranks,
        "ace": "A" in ranks,
        "four": "4" in ranks,
    }
    return " ".join([cue for cue, matters in cues.items() if matters])
