import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import games
from games.analysis import analyse
from games.analysis.swings import biggest_swings
from games.bots.match import play_match
from games.engine import Action, HouseRules, replay
from tests.bots.tables import arranged, play


@pytest.fixture(scope="module")
def game():
    return play_match(["easy", "normal", "normal", "expert"], "review", HouseRules(first_round=3))


def run_module(data):
    command = [sys.executable, "-m", "games.analysis"]
    return subprocess.run(command, input=data, capture_output=True, cwd=Path(games.__file__).parents[1])


def test_every_step_has_chances_and_the_winner_ends_on_one(game):
    chances = analyse(game)["chances"]
    assert len(chances) == len(game.moves) + 1
    assert all(sum(step) == pytest.approx(1, abs=0.003) for step in chances)
    assert chances[-1][replay(game).winner] == 1


def test_swings_are_the_biggest_changes_in_step_order():
    first_seat = [0.5, 0.6, 0.6, 0.55, 0.25, 0.75]
    swings = biggest_swings([[(1 - chance) / 2, chance, (1 - chance) / 2] for chance in first_seat])
    assert [swing["step"] for swing in swings] == [1, 4, 5]
    assert swings[1] == {"step": 4, "seat": 1, "before": 0.55, "after": 0.25}


def test_the_winning_move_is_no_swing():
    analysis = analyse(arranged("6C 6D", "5C", play(0, "6C 6D"), rounds=(1, 1, 1)))
    assert analysis["chances"][0] != analysis["chances"][1] == [1, 0, 0]
    assert analysis["swings"] == []


@pytest.mark.parametrize("length", [0, 1, 30])
def test_an_unfinished_game_has_no_winner(game, length):
    analysis = analyse(replace(game, moves=game.moves[:length]))
    assert len(analysis["chances"]) == length + 1
    assert max(analysis["chances"][-1]) < 1


def test_each_players_figures():
    moves = [
        play(0, "2C"),
        play(1, "2H 2S"),
        Action(2, "draw"),
        Action(0, "catch", target=1),
        play(2, "KS"),
        play(0, "6S 6D 6H"),
    ]
    stock = "8C 8D 3D 3C 5D 5H  8H 9D  7C 8S 7D 7H TC TD TH"
    record = arranged("2C 6S 6D 6H", "5C", *moves, rivals=("2H 2S 9C", "KS 8S"), stock=stock)
    players = analyse(record)["players"]
    assert {key: [player[key] for player in players] for key in players[0]} == {
        "penalties_given": [0, 6, 0],
        "penalties_taken": [0, 0, 6],
        "wilds_drawn": [3, 1, 2],
        "biggest_play": [["6S", "6D", "6H"], ["2H", "2S"], ["KS"]],
        "times_caught": [0, 1, 0],
    }


def test_the_module_prints_the_analysis(game):
    assert json.loads(run_module(json.dumps(game.as_json()).encode()).stdout) == analyse(game)


@pytest.mark.parametrize("data", ["{", json.dumps(arranged("6H 7H", "5C", play(0, "6H")).as_json())])
def test_the_module_refuses_a_bad_record(data):
    result = run_module(data.encode())
    assert (result.returncode, result.stdout) == (1, b"")
    assert result.stderr.startswith(b"Cannot analyse this record")
