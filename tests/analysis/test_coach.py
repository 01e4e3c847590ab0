from random import Random

import pytest

from games.analysis import REASONS, analyse
from games.analysis.reasons import reason_for
from games.bots import expert
from games.bots.match import play_match
from games.engine import PRESETS, Action, seat_view
from games.engine.record import steps
from tests.bots.tables import arranged, play

DRAW, PASS = Action(0, "draw"), Action(0, "pass")


@pytest.mark.parametrize("preset", PRESETS)
def test_advice_is_the_experts_own_move_and_the_expert_gets_none(preset):
    record = play_match(["easy", "expert", "easy", "expert"], "coach", PRESETS[preset])
    states = [record.start(), *(step.state for step in steps(record))]
    advice = analyse(record)["advice"]
    assert advice[1] == advice[3] == []
    for seat in (0, 2):
        assert 1 <= len(advice[seat]) <= 5
        for each in advice[seat]:
            better = expert.choose(seat_view(states[each["step"]], seat), Random(0))
            assert each["better"] == {"do": better.do, "cards": list(better.cards), "suit": better.suit}
            assert seat == record.moves[each["step"]].seat
            assert better != record.moves[each["step"]]
            assert each["reason"] in REASONS


@pytest.mark.parametrize(
    ("hand", "moves", "reasons"),
    [
        ("8C 6C", [play(0, "8C", "C", announce=True)], ["keep_wild"]),
        ("6C 6D", [play(0, "6C", announce=True)], ["go_out"]),
        ("6C 8D", [DRAW], ["play_instead_of_draw"]),
        ("6C 7D", [play(0, "6C"), Action(1, "catch", target=0)], ["announce"]),
        ("6C 7D", [play(0, "6C"), Action(0, "announce")], []),
        ("6C 7C TD", [play(0, "6C")], []),
        ("6C 7C TD", [play(0, "7C")], []),
        ("6H 7H", [DRAW, PASS], []),
    ],
)
def test_only_clear_mistakes_get_advice(hand, moves, reasons):
    assert [each["reason"] for each in analyse(arranged(hand, "5C", *moves))["advice"][0]] == reasons


def test_drawing_a_penalty_that_could_be_answered_gets_advice():
    record = arranged("2C 6H 7H", "5C", play(0, "2C"), Action(1, "draw"), rivals=("2H KH QS", "KS QS"))
    better = {"do": "play", "cards": ["2H"], "suit": None}
    assert analyse(record)["advice"][1] == [{"step": 1, "better": better, "reason": "answer_penalty"}]


@pytest.mark.parametrize(
    ("hand", "made", "better", "rounds", "reason"),
    [
        ("6C 7D 9H", PASS, play(0, "6C"), (8, 8, 8), "play_instead_of_pass"),
        ("JC 6C 9C", play(0, "6C"), play(0, "JC"), (8, 5, 8), "attack_leader"),
        ("JC 6C 9C", play(0, "6C"), play(0, "JC"), (8, 8, 5), None),
        ("6C 6D 9C", play(0, "6C"), play(0, "6C 6D"), (8, 8, 8), "shed_more"),
        ("6C 6D 9C", play(0, "6C 6D"), play(0, "9C"), (8, 8, 8), "keep_group"),
        ("2C 6C 9C", play(0, "2C"), play(0, "6C"), (8, 8, 8), "keep_defence"),
        ("8C 6D 9D", play(0, "8C", "D"), play(0, "8C", "H"), (8, 8, 8), "block_next"),
        ("8C 6D 9D", play(0, "8C", "S"), play(0, "8C", "D"), (8, 8, 8), "better_suit"),
        ("8C 6D 9D", play(0, "8C", "D"), play(0, "8C", "S"), (8, 8, 8), None),
    ],
)
def test_a_reason_is_given_only_where_it_is_true(hand, made, better, rounds, reason):
    next_seat_lacks_hearts = ((3, 3, 3, 3), (3, 3, 0, 3), (3, 3, 3, 3))
    state = arranged(hand, "5C", rounds=rounds).start()._replace(could_hold=next_seat_lacks_hearts)
    assert reason_for(seat_view(state, 0), made, better) == reason
