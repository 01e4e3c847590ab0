"""A forgiving opponent: one card at a time, picked at random, and a penalty only as a last resort."""

from random import Random

from games.engine import Action, SeatView
from games.engine.rules import penalty_after

FORGETS_TO_ANNOUNCE = 0.3


def choose(view: SeatView, random: Random) -> Action:
    if view.can_announce:
        return Action(view.turn, "announce")
    if not view.leads:
        return Action(view.turn, "draw" if view.can_draw else "pass")
    harmless = [card for card in view.leads if not penalty_after(view.penalty, (card,))]
    card = random.choice(harmless or view.leads)
    kept = list(view.hand)
    kept.remove(card)
    suit = random.choice(kept)[1] if kept and card[0] == view.wild else None
    announces = len(kept) == 1 and random.random() >= FORGETS_TO_ANNOUNCE
    return Action(view.turn, "play", (card,), suit, announces)
