from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from games.engine.cards import Card

SUIT_NAMES = {
    "C": gettext_lazy("clubs"),
    "D": gettext_lazy("diamonds"),
    "H": gettext_lazy("hearts"),
    "S": gettext_lazy("spades"),
}
ONE_OF_SUIT = {
    "C": gettext_lazy("a club"),
    "D": gettext_lazy("a diamond"),
    "H": gettext_lazy("a heart"),
    "S": gettext_lazy("a spade"),
}
_RANK_NAMES = {
    "A": gettext_lazy("ace"),
    "J": gettext_lazy("jack"),
    "Q": gettext_lazy("queen"),
    "K": gettext_lazy("king"),
}
_FACES = {
    "A": pgettext_lazy("letter on an ace", "A"),
    "J": pgettext_lazy("letter on a jack", "J"),
    "Q": pgettext_lazy("letter on a queen", "Q"),
    "K": pgettext_lazy("letter on a king", "K"),
}


def face(rank: str) -> str:
    """What is printed in a card's corner."""
    return "10" if rank == "T" else str(_FACES.get(rank, rank))


def rank_name(rank: str) -> str:
    return str(_RANK_NAMES.get(rank) or face(rank))


def card_name(card: Card) -> str:
    rank = rank_name(card[0])
    return _("%(rank)s of %(suit)s") % {"rank": rank, "suit": SUIT_NAMES[card[1]]}
