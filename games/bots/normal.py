"""Plays the most cards it can, its wild card last, and ends on the suit it holds most."""

from collections import Counter
from random import Random

from games.engine import Action, SeatView, legal_actions
from games.engine.rules import penalty_after


def choose(view: SeatView, _random: Random) -> Action:
    actions = [action for action in legal_actions(view) if action.do != "catch"]
    plays = [action for action in actions if action.do == "play"]
    if not plays:
        return actions[0]
    held = Counter(card[1] for card in view.hand)

    def merit(play: Action) -> tuple[bool, int, int, int, bool, bool]:
        suit = play.suit or play.cards[-1][1]
        suit_left = held[suit] - sum(card[1] == suit for card in play.cards)
        return (
            play.cards[0][0] != view.wild,
            len(play.cards),
            suit_left,
            penalty_after(view.penalty, play.cards),
            bool(play.suit),
            play.announce,
        )

    return max(plays, key=merit)
