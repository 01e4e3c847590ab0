"""What each of the coach's sentences claims, checked by making both moves in the engine."""

from collections import Counter
from random import Random

import pytest

from games.analysis import REASONS
from games.analysis.playouts import Note, coached_positions, gain_of, with_unseen_cards_dealt_again
from games.engine import apply, places, seat_view
from games.engine.cards import ONE_EYED_JACKS, SUITS, wild_rank
from games.narration.advice import SENTENCES
from tests.bots.tables import arranged, play


class Outcome:
    """The first seat's position after one move."""

    def __init__(self, state, move):
        self.move, (self.state, events) = move, apply(state, move)
        self.kinds = {event.kind for event in events}
        self.wild = wild_rank(state.rounds[0])
        self.kept = list((Counter(state.hands[0]) - Counter(move.cards)).elements())
        self.plain_suits = [card[1] for card in self.kept if card[0] != self.wild]
        self.wilds = len(self.kept) - len(self.plain_suits)
        self.defences = sum(card[0] == "2" or card in ONE_EYED_JACKS for card in self.kept)
        self.slowed = {event.seat for event in events if event.kind in ("skipped", "threatened")}


def slows_the_nearest_to_winning(state, made, better):
    following = state.direction % len(state.hands)
    place = places(state)
    is_nearest = all(place[following] < place[seat] for seat in range(1, len(place)) if seat != following)
    return is_nearest and better.slowed == {following} and not made.slowed


def keeps_a_group(_state, made, better):
    rank = made.move.cards[0][0]
    return len({card[1] for card in better.kept if card[0] == rank}) > 1 and rank not in ("A", "4", made.wild)


def leaves_a_suit_that_the_next_player_drew_on(state, made, better):
    following = state.direction % len(state.hands)
    lacking = {suit for suit, most in zip(SUITS, state.could_hold[following], strict=True) if not most}
    return better.state.turn == following and better.state.suit in lacking and made.state.suit not in lacking


CLAIMS = {
    "go_out": lambda state, made, better: bool(better.kinds & {"new_round", "won"}) and bool(made.kept),
    "answer_penalty": lambda state, made, better: "drew_penalty" in made.kinds and "played" in better.kinds,
    "play_instead_of_draw": lambda state, made, better: "drew" in made.kinds and "played" in better.kinds,
    "play_instead_of_pass": lambda state, made, better: "passed" in made.kinds and "played" in better.kinds,
    "keep_wild": lambda state, made, better: better.wilds > made.wilds,
    "attack_leader": slows_the_nearest_to_winning,
    "shed_more": lambda state, made, better: len(better.kept) < len(made.kept),
    "keep_group": keeps_a_group,
    "keep_defence": lambda state, made, better: better.defences > made.defences,
    "better_suit": lambda state, made, better: (
        better.plain_suits.count(better.state.suit) > made.plain_suits.count(made.state.suit)
    ),
    "block_next": leaves_a_suit_that_the_next_player_drew_on,
    "announce": lambda state, made, better: better.state.announced[0] and not made.state.announced[0],
}


@pytest.fixture(scope="module")
def notes():
    return list(coached_positions("sentences", games=160, first_round=3))


def test_every_sentence_is_true_of_its_position(notes):
    assert {note.reason for note in notes} == set(REASONS) == set(SENTENCES) == set(CLAIMS)
    for reason, state, made, better in notes:
        assert CLAIMS[reason](state, Outcome(state, made), Outcome(state, better)), (reason, made, better)


def test_dealing_the_unseen_cards_again_changes_nothing_that_the_player_saw(notes):
    def cards(state):
        return sorted([*state.stock, *(card for hand in state.hands for card in hand)])

    for note in notes[:100]:
        again = with_unseen_cards_dealt_again(note.state, 0, Random(0))
        assert (seat_view(again, 0), cards(again)) == (seat_view(note.state, 0), cards(note.state))
        assert again.stock != note.state.stock


def test_the_measure_tells_good_advice_from_bad():
    state = arranged("6C 6D", "5C", rounds=(1, 1, 1)).start()
    wins, holds_back = play(0, "6C 6D"), play(0, "6C")
    assert (
        gain_of(Note("go_out", state, holds_back, wins), 20)
        > 0
        > gain_of(Note("go_out", state, wins, holds_back), 20)
    )
