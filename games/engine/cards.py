"""Cards are two letters, rank then suit: ``TH`` is the ten of hearts."""

from typing import TypeAlias

Card: TypeAlias = str
Cards: TypeAlias = tuple[Card, ...]

RANKS = "A23456789TJQK"
SUITS = "CDHS"
DECK: Cards = tuple(rank + suit for suit in SUITS for rank in RANKS)
PACK: Cards = DECK * 2

JACK_OF_CLUBS = "JC"
ONE_EYED_JACKS = ("JH", "JS")
ACTION_CARDS = frozenset(card for card in DECK if card[0] in "A24") | {JACK_OF_CLUBS, *ONE_EYED_JACKS}


def wild_rank(round_: int) -> str:
    """The rank that is wild for a player in this round; none for a player who has finished."""
    return RANKS[round_ - 1] if round_ else ""


def goes_alone(rank: str, wild: str) -> bool:
    return rank in ("A", "4", wild)
