from itertools import islice, product
from random import Random
from typing import get_args

import pytest

from games.bots import LEVELS, Level
from games.bots.match import match_steps, play_match
from games.engine import Action, HouseRules, apply, replay, seat_view
from games.engine.cards import PACK
from tests.bots.tables import arranged
from tests.engine.test_properties import rearranged

RULES = [
    HouseRules(first_round=3),
    HouseRules(match_rank=True, first_round=4),
    HouseRules(wild_after_request=True, first_round=2),
    HouseRules(wild_keeps_action=False, first_round=4),
    HouseRules(jack_ends_turn=True, catch_penalty=5, first_round=3),
    HouseRules(first_round=1),
]
every_level = pytest.mark.parametrize("level", LEVELS)


@every_level
@pytest.mark.parametrize(("players", "rules"), list(product(range(3, 7), RULES)))
def test_games_are_legal_and_end(level, players, rules):
    assert replay(play_match([level] * players, f"end:{players}", rules)).winner is not None


@every_level
@pytest.mark.parametrize("match_rank", [False, True])
def test_rearranging_unseen_cards_never_changes_a_choice(level, match_rank):
    bot, random = LEVELS[level], Random(1)
    for _, state in islice(match_steps([bot] * 4, "peek", HouseRules(match_rank=match_rank)), 200):
        other = rearranged(state, state.turn, random)
        first, second = (bot.choose(seat_view(each, state.turn), Random(7)) for each in (state, other))
        assert first == second


@every_level
@pytest.mark.parametrize("card", ["6C", "6H"])
def test_a_lone_card_is_announced_before_anything_else(level, card):
    view = seat_view(arranged(card, "5C", rivals=("KH", "KS")).start(), 0)
    assert LEVELS[level].choose(view, Random(0)) == Action(0, "announce")


@every_level
@pytest.mark.parametrize("hand", ["6H 7H", "8H 7H", " ".join(card for card in PACK if card[0] in "JQT768")])
def test_a_legal_move_is_found_with_nothing_to_draw(level, hand):
    state = arranged(hand, "5C", rivals=("KH KD", "KS KD"), stock="").start()
    after, _ = apply(state, LEVELS[level].choose(seat_view(state, 0), Random(0)))
    assert after.turn != 0


def test_the_type_of_a_level_names_every_bot():
    assert get_args(Level) == tuple(LEVELS)
