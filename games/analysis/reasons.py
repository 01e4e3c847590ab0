"""Why the expert's move is the better one. Each reason is a fact that is checked in the position."""

from collections.abc import Callable

from games.bots.expert.appraisal import without
from games.bots.expert.rivals import handover
from games.engine import Action, SeatView
from games.engine.cards import ONE_EYED_JACKS, SUITS, goes_alone


def reason_for(view: SeatView, made: Action, better: Action) -> str | None:
    """The first reason that is true, if any is."""
    return next((code for code, holds in _CHECKS.items() if holds(view, made, better)), None)


def _go_out(view: SeatView, made: Action, better: Action) -> bool:
    return len(made.cards) < len(better.cards) == len(view.hand)


def _answer_penalty(view: SeatView, made: Action, better: Action) -> bool:
    return bool(view.penalty) and made.do == "draw" and better.do == "play"


def _play_instead_of_draw(_view: SeatView, made: Action, better: Action) -> bool:
    return made.do == "draw" and better.do == "play"


def _play_instead_of_pass(_view: SeatView, made: Action, better: Action) -> bool:
    return made.do == "pass" and better.do == "play"


def _keep_wild(view: SeatView, made: Action, better: Action) -> bool:
    return _rank(made) == view.wild != _rank(better)


def _attack_leader(view: SeatView, made: Action, better: Action) -> bool:
    """The next player is ahead of every other rival, and only the better move penalises or skips them."""
    standings = list(zip(view.rounds, view.hand_sizes, strict=True))
    others = [standing for seat, standing in enumerate(standings) if seat not in (view.turn, view.next_seat)]
    return standings[view.next_seat] < min(others) and _attacks(view, better) and not _attacks(view, made)


def _shed_more(_view: SeatView, made: Action, better: Action) -> bool:
    return 0 < len(made.cards) < len(better.cards)


def _keep_group(view: SeatView, made: Action, better: Action) -> bool:
    rank = _rank(made)
    suits = {card[1] for card in view.hand if card[0] == rank}
    return len(suits) > 1 and not goes_alone(rank, view.wild) and _rank(better) != rank


def _keep_defence(view: SeatView, made: Action, better: Action) -> bool:
    def spends_defence(move: Action) -> bool:
        return any(card[0] == "2" or card in ONE_EYED_JACKS for card in move.cards)

    return spends_defence(made) and not spends_defence(better)


def _block_next(view: SeatView, made: Action, better: Action) -> bool:
    """Only the better move leaves a suit that the next player is thought to lack, having drawn on it."""

    def blocks(move: Action) -> bool:
        return not view.could_hold[view.next_seat][SUITS.index(handover(view, move).suit)]

    left = handover(view, better)
    reaches_next = left.direction == view.direction and not left.skips and not left.penalty
    return better.do == "play" and reaches_next and blocks(better) and not blocks(made)


def _better_suit(view: SeatView, made: Action, better: Action) -> bool:
    def cards_to_follow_with(move: Action) -> int:
        return _plain_suits_kept(view, move).count(handover(view, move).suit)

    changes_suit = handover(view, better).suit != handover(view, made).suit
    return better.do == "play" and changes_suit and cards_to_follow_with(better) > cards_to_follow_with(made)


def _rank(move: Action) -> str:
    return move.cards[0][0] if move.cards else ""


def _attacks(view: SeatView, move: Action) -> bool:
    left = handover(view, move)
    return left.skips or bool(left.penalty)


def _plain_suits_kept(view: SeatView, move: Action) -> list[str]:
    return [card[1] for card in without(view.hand, move.cards) if card[0] != view.wild]


_CHECKS: dict[str, Callable[[SeatView, Action, Action], bool]] = {
    "go_out": _go_out,
    "answer_penalty": _answer_penalty,
    "play_instead_of_draw": _play_instead_of_draw,
    "play_instead_of_pass": _play_instead_of_pass,
    "keep_wild": _keep_wild,
    "attack_leader": _attack_leader,
    "shed_more": _shed_more,
    "keep_group": _keep_group,
    "keep_defence": _keep_defence,
    "block_next": _block_next,
    "better_suit": _better_suit,
}

# Whether a missed announcement mattered depends on what came next, so the coach finds that one itself.
ANNOUNCE = "announce"
REASONS = (*_CHECKS, ANNOUNCE)
