"""The plays that a hand offers, held against the engine."""

import re

import pytest

from games.engine import Action, HouseRules, apply, legal_actions, seat_view
from games.engine.state import Position, arrange
from games.screens.hand import hand_on_turn
from games.screens.region import render


def position(hand, top, penalty=0, **rules):
    hands = (tuple(hand.split()), ("9S", "9S"), ("TS", "TS"))
    state = arrange(Position(hands, (8, 8, 8), (top,), ("3D",), 0), "seed", HouseRules(**rules))
    return state._replace(penalty=penalty)


def shown(state):
    return render(hand_on_turn(seat_view(state, 0)), "en")


@pytest.mark.parametrize(
    ("state", "tapped", "proposed"),
    [
        (position("JC JH 9D", "JC", penalty=5), "JC", "JC"),
        (position("JC JH 9D", "JC", penalty=5), "JH", "JH JC"),
        (position("JC JH", "JC", penalty=5), "JC", "JH JC"),
        (position("JC JD JH 9D", "5C"), "JC", "JC JD"),
        (position("JC JH 9D", "JD", match_rank=True), "JC", "JH JC"),
        (position("2C 2H 9D", "2S", penalty=2), "2H", "2H 2C"),
        (position("6C 6D 6H 9D", "5C"), "6C", "6C 6D 6H"),
        (position("4C 4H 9D", "5C"), "4C", "4C"),
    ],
)
def test_the_natural_play_is_proposed(state, tapped, proposed):
    assert re.search(f'data-card="{tapped}" data-play="([^"]+)"', shown(state))[1] == proposed


@pytest.mark.parametrize(
    "state",
    [
        position("JC JC JD JH JS 9D", "JC", penalty=5),
        position("JC JD JH 9D", "5D"),
        position("2C 2C 2H 6S 6D", "2S", penalty=4),
        position("6C 6C 6D 6H KD KC", "5C"),
    ],
)
def test_every_choice_of_cards_and_top_is_listed_with_the_penalty_that_it_leaves(state):
    listed = [play.split() for play in re.search('data-groups="([^"]*)"', shown(state))[1].split(",")]
    for *cards, penalty in listed:
        assert apply(state, Action(0, "play", tuple(cards)))[0].penalty == int(penalty)
    ranks = {cards[0][0] for *cards, _penalty in listed}
    legal = [
        one.cards for one in legal_actions(seat_view(state, 0)) if one.cards and one.cards[0][0] in ranks
    ]
    assert {(*sorted(cards), cards[-1]) for *cards, _penalty in listed} == {
        (*sorted(cards), cards[-1]) for cards in legal
    }
