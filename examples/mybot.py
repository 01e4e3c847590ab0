"""A first bot. Copy it, change it, and see how it does:

crazy8 simulate --bots mybot:play,expert,normal --games 1000
"""

from games.engine import Action, SeatView, legal_actions


def play(view: SeatView) -> Action:
    """Called on this seat's turn. A draw is a move, after which it is called again."""
    return max(legal_actions(view), key=lambda action: merit(action, view))


def merit(action: Action, view: SeatView) -> float:
    if action.do in ("catch", "announce"):
        return 100  # they cost no turn
    if action.do != "play":
        return 0  # draw or pass only when nothing fits

    kept = list(view.hand)
    for card in action.cards:
        kept.remove(card)
    suit = action.suit or action.cards[-1][1]  # a card is its rank and its suit, like "TH"

    score = 20 + 5 * len(action.cards)
    score += sum(card[1] == suit for card in kept)  # leave a suit that we can follow
    score += action.announce  # "Last card!"
    if kept and action.cards[0][0] == view.wild:
        score -= 15  # the wild card fits anywhere, so save it
    return score
