"""Which moves the expert weighs, and which it takes."""

from random import Random

from games.engine import Action, SeatView, legal_actions

from .appraisal import Appraisal, tuned_weights

# With more cards than this, only the plays that lay the most cards of their rank are weighed.
LARGE_HAND = 16


def choose(view: SeatView, _random: Random) -> Action:
    moves = candidates(view)
    if len(moves) == 1:
        return moves[0]
    return max(moves, key=Appraisal(view, tuned_weights(view.rules)).value)


def candidates(view: SeatView) -> list[Action]:
    """It always announces, goes out and answers a penalty, and holds back no play but a wild card."""
    if view.can_announce:
        return [Action(view.turn, "announce")]
    no_play = Action(view.turn, "draw" if view.can_draw else "pass")
    if not view.leads:
        return [no_play]
    size = len(view.hand)
    plays = [
        action
        for action in legal_actions(view)
        if action.do == "play"
        and action.announce == (size - len(action.cards) == 1)
        and (action.suit or action.cards[0][0] != view.wild)
    ]
    if going_out := [play for play in plays if len(play.cards) == size]:
        return going_out
    if size > LARGE_HAND:
        plays = _longest_of_each_rank(plays)
    only_wilds_fit = all(card[0] == view.wild for card in view.leads)
    if only_wilds_fit and not view.penalty and (view.can_draw or view.can_pass):
        return [*plays, no_play]
    return plays


def _longest_of_each_rank(plays: list[Action]) -> list[Action]:
    longest = {play.cards[0][0]: len(play.cards) for play in sorted(plays, key=lambda play: len(play.cards))}
    return [play for play in plays if len(play.cards) == longest[play.cards[0][0]]]
