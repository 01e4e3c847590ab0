from random import Random

import pytest

from games.bots import expert
from games.bots.series import Series
from games.engine import PRESETS, seat_view
from tests.bots.tables import arranged, play


def choice(record, **changes):
    return expert.choose(seat_view(record.start()._replace(**changes), 0), Random(0))


def test_it_keeps_its_wild_card_for_last():
    assert choice(arranged("8C 6C", "5C")) == play(0, "6C", announce=True)


def test_it_goes_out_when_it_can():
    assert len(choice(arranged("6C 6D 6H", "5C")).cards) == 3


def test_it_answers_a_penalty():
    assert choice(arranged("2H 6C 7D", "2C"), penalty=2) == play(0, "2H")


def test_it_attacks_a_rival_who_is_about_to_win():
    record = arranged("JC 6C 7D 9H", "5C", rivals=("KH", "KS QS 9H"), rounds=(3, 1, 5))
    assert choice(record) == play(0, "JC")


@pytest.mark.parametrize(("ceilings", "suit"), [((0, 1, 1, 1), "C"), ((1, 0, 1, 1), "D")])
def test_it_leaves_the_suit_that_the_leader_drew_on(ceilings, suit):
    record = arranged("6H 6C 6D 9C TD QH", "5H", rivals=("KH", "KS QS 9H"), rounds=(3, 1, 5))
    assert choice(record, could_hold=((6,) * 4, ceilings, (3,) * 4)).cards[-1][1] == suit


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "games", "floor"), [("suit-only", 25, 0.45), ("suit-or-rank", 80, 0.33)])
def test_it_beats_par_against_normal_bots(preset, games, floor):
    """Each floor is about two standard errors above par, and as far below the expert's usual rate."""
    series = Series(["expert", "normal", "normal", "normal"], "test", PRESETS[preset])
    for _ in range(games):
        series.play_next()
    assert series.results()["win_rates"]["expert"] > floor
