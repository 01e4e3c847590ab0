"""The few moves where the expert, seeing only what the player saw, would clearly have chosen otherwise."""

from collections.abc import Container, Sequence
from heapq import nlargest
from math import ceil
from typing import NamedTuple, TypedDict

from games.bots.expert import Appraisal, candidates, tuned_weights
from games.bots.expert.choice import LARGE_HAND
from games.engine import Action, SeatView, State, seat_view
from games.engine.actions import TURN_VERBS, Verb
from games.engine.checks import leads

from .reasons import ANNOUNCE, reason_for

MOST_ADVICE = 5
MOST_FOR_ONE_REASON = 2  # so that one habit does not hide every other lesson
# Losses are in the expert's unit, rounds.
CLEAR_LOSS = 0.08
LOSS_PER_CARD_DRAWN = 0.06
# Bounds the time that an endless game takes: beyond this many choices, an even sample is examined.
MOST_CHOICES = 1500


class BetterMove(TypedDict):
    do: Verb
    cards: list[str]
    suit: str | None


class Advice(TypedDict):
    step: int  # the state before the move, so the move is moves[step]
    better: BetterMove
    reason: str


class Mistake(NamedTuple):
    loss: float
    step: int
    better: Action
    reason: str


class Coaching(NamedTuple):
    """By seat."""

    advice: list[list[Advice]]  # the costliest mistakes, in step order
    lessons: list[int | None]  # the step of the costliest of all


def advise(states: Sequence[State], moves: Sequence[Action], skipped: Container[int] = ()) -> Coaching:
    """``skipped`` holds the steps whose move was made by someone other than the seat's player."""
    choices = [n for n, move in enumerate(moves) if n not in skipped and _is_judged(states[n], move)]
    led_to_catch = _plays_that_led_to_a_catch(moves)
    mistakes: list[list[Mistake]] = [[] for _ in states[0].hands]
    for step in choices[:: ceil(len(choices) / MOST_CHOICES) or 1]:
        move = moves[step]
        if mistake := _mistake(seat_view(states[step], move.seat), move, step, step in led_to_catch):
            mistakes[move.seat].append(mistake)
    return Coaching(
        advice=[[_as_advice(mistake) for mistake in _worth_telling(own)] for own in mistakes],
        lessons=[max(own).step if own else None for own in mistakes],
    )


def _is_judged(state: State, move: Action) -> bool:
    # Tuning meets too few large hands for the expert to be sure of itself with one.
    return move.do in TURN_VERBS and len(state.hands[move.seat]) <= LARGE_HAND and bool(leads(state))


def _plays_that_led_to_a_catch(moves: Sequence[Action]) -> set[int]:
    latest_play: dict[int | None, int] = {}
    found = set()
    for step, move in enumerate(moves):
        if move.do == "play":
            latest_play[move.seat] = step
        elif move.do == "catch" and move.target in latest_play:
            found.add(latest_play[move.target])
    return found


def _mistake(view: SeatView, made: Action, step: int, caught: bool) -> Mistake | None:
    options = candidates(view)
    if options == [made] or view.can_announce:
        return None
    appraisal = Appraisal(view, tuned_weights(view.rules))
    better = max(options, key=appraisal.value)
    if caught and better.announce and len(made.cards) == len(better.cards):
        return Mistake(view.rules.catch_penalty * LOSS_PER_CARD_DRAWN, step, better, ANNOUNCE)
    if made.do == "draw" and view.penalty:
        # The expert always answers, but spending a wild 2 to do so is no clear gain.
        loss = 0 if better.cards[0][0] == view.wild else view.penalty * LOSS_PER_CARD_DRAWN
    else:
        loss = appraisal.value(better) - appraisal.value(made)
    if len(made.cards) < len(better.cards) == len(view.hand) and view.rounds[made.seat] == 1:
        loss = float("inf")  # a win was there for the taking
    reason = reason_for(view, made, better) if loss >= CLEAR_LOSS else None
    return Mistake(loss, step, better, reason) if reason else None


def _worth_telling(mistakes: list[Mistake]) -> list[Mistake]:
    varied = [
        mistake
        for reason in {mistake.reason for mistake in mistakes}
        for mistake in nlargest(MOST_FOR_ONE_REASON, (each for each in mistakes if each.reason == reason))
    ]
    return sorted(nlargest(MOST_ADVICE, varied), key=lambda mistake: mistake.step)


def _as_advice(mistake: Mistake) -> Advice:
    move = mistake.better
    better: BetterMove = {"do": move.do, "cards": list(move.cards), "suit": move.suit}
    return {"step": mistake.step, "better": better, "reason": mistake.reason}
