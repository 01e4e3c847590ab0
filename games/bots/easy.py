"""A forgiving opponent: a random card, often with others of its rank, and a penalty as a last resort."""

from random import Random

from games.engine import Action, SeatView
from games.engine.legal import companions
from games.engine.rules import penalty_after

FORGETS_TO_ANNOUNCE = 0.3
FORGETS_THE_REST = 0.2  # any more often, and over a tenth of short games would pass eight minutes


def choose(view: SeatView, random: Random) -> Action:
    if view.can_announce:
        return Action(view.turn, "announce")
    if not view.leads:
        return Action(view.turn, "draw" if view.can_draw else "pass")
    harmless = [card for card in view.leads if not penalty_after(view.penalty, (card,))]
    card = random.choice(harmless or view.leads)
    cards = (card, *companions(view, card))
    if penalty_after(view.penalty, cards) or random.random() < FORGETS_THE_REST:
        cards = (card,)
    kept = list(view.hand)
    for played in cards:
        kept.remove(played)
    suit = random.choice(kept)[1] if kept and card[0] == view.wild else None
    announces = len(kept) == 1 and random.random() >= FORGETS_TO_ANNOUNCE
    return Action(view.turn, "play", cards, suit, announces)
