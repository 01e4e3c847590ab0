"""Measures whether the coach's advice helps, by playing each note out both ways.

A careless player sits with normal bots and is coached. For each note, the cards that the player could not see
are dealt again several times. Each deal is played to the end twice by normal bots: once from the move that
was made, and once from the coach's. The gain is the difference in that seat's share of wins.
"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from math import sqrt
from multiprocessing import Pool
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from games.bots import LEVELS, Bot
from games.bots.match import match_steps, steps_from
from games.bots.series import Z_95
from games.engine import PRESETS, Action, SeatView, State, apply, deal, legal_actions
from games.engine.actions import TURN_VERBS
from games.engine.cards import SUITS
from games.engine.state import MAX_MOVES

from .coach import advise

CARELESSNESS = 0.3  # the share of the coached player's moves that are picked at random
NORMAL = LEVELS["normal"]


class Note(NamedTuple):
    reason: str
    state: State
    made: Action
    better: Action


def coached_positions(seed: str, games: int, first_round: int) -> Iterator[Note]:
    """The notes of a careless player, in games of each preset and of 3 to 6 seats in turn."""
    presets = list(PRESETS.values())
    for game in range(games):
        rules, seats = replace(presets[game % 2], first_round=first_round), 3 + game // 2 % 4
        bots = [Bot(_choose_carelessly, catches=True), *[NORMAL] * (seats - 1)]
        played = list(match_steps(bots, f"{seed}:{game}", rules))
        moves = [move for move, _state in played]
        states = [deal(seats, f"{seed}:{game}", rules), *(state for _move, state in played)]
        others = {step for step, move in enumerate(moves) if move.seat != 0}
        for advice in advise(states, moves, others).advice[0]:
            state, better = states[advice["step"]], advice["better"]
            cards = tuple(better["cards"])
            announces = bool(cards) and len(state.hands[0]) - len(cards) == 1
            action = Action(0, better["do"], cards, better["suit"], announces)
            yield Note(advice["reason"], state, moves[advice["step"]], action)


def _choose_carelessly(view: SeatView, random: Random) -> Action:
    if view.can_announce or random.random() >= CARELESSNESS:
        return NORMAL.choose(view, random)
    return random.choice([action for action in legal_actions(view) if action.do in TURN_VERBS])


def with_unseen_cards_dealt_again(state: State, seat: int, random: Random) -> State:
    """Another state that looks the same from this seat. No rival gets more of a suit than it could hold."""
    rivals = [rival for rival in range(len(state.hands)) if rival != seat]
    unseen = [*state.stock, *(card for rival in rivals for card in state.hands[rival])]
    random.shuffle(unseen)
    hands = list(state.hands)
    for rival in rivals:
        room, fitting = dict(zip(SUITS, state.could_hold[rival], strict=True)), []
        for card in unseen:
            if room[card[1]]:
                room[card[1]] -= 1
                fitting.append(card)
        hand = fitting[: len(hands[rival])]
        for card in hand:
            unseen.remove(card)
        while len(hand) < len(hands[rival]):  # the cards that fitted have gone to the other rivals
            hand.append(unseen.pop())
        hands[rival] = tuple(hand)
    random.shuffle(unseen)  # or the cards that fitted nobody would lie on top
    return state._replace(hands=tuple(hands), stock=tuple(unseen), seed=str(random.getrandbits(64)))


def gain_of(note: Note, deals: int) -> float:
    """How much more often the seat wins after the coach's move than after its own."""
    random = Random(f"{note.state.seed}:{note.state.pile}")
    states = [with_unseen_cards_dealt_again(note.state, note.made.seat, random) for _ in range(deals)]
    return fmean(_wins(state, note.better) - _wins(state, note.made) for state in states)


def _wins(state: State, move: Action) -> bool:
    state, _events = apply(state, move)
    for _move, after in islice(steps_from(state, [NORMAL] * len(state.hands), Random(0)), MAX_MOVES):
        state = after
    return state.winner == move.seat


def main() -> None:
    """Run by ``scripts/check-coach``. It exits with 1 unless every reason clearly gains."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4000, help="games to find notes in")
    parser.add_argument("--notes", type=int, default=300, help="notes to play out for each reason, at most")
    parser.add_argument("--deals", type=int, default=48, help="deals of the unseen cards for each note")
    parser.add_argument("--first-round", type=int, default=3)
    parser.add_argument("--seed", default="docs")
    parser.add_argument("--reason", action="append", help="measure only this reason; may be repeated")
    options = parser.parse_args()
    found: dict[str, list[Note]] = defaultdict(list)
    for note in coached_positions(options.seed, options.games, options.first_round):
        if not options.reason or note.reason in options.reason:
            found[note.reason].append(note)
    print("| reason | notes given | played out | gain, in points of winning |\n|---|---|---|---|")
    doubtful = False
    with Pool() as pool:
        for reason, notes in sorted(found.items(), key=lambda item: -len(item[1])):
            gains = pool.starmap(gain_of, [(note, options.deals) for note in notes[: options.notes]])
            mean, margin = fmean(gains), Z_95 * stdev(gains) / sqrt(len(gains)) if len(gains) > 1 else 1
            print(f"| `{reason}` | {len(notes):,} | {len(gains):,} | {100 * mean:.1f} ± {100 * margin:.1f} |")
            doubtful |= mean <= margin
    sys.exit(doubtful)
