"""The commands of docs/analysis.md that learn weights, on a few games and in a copy of the code."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from games.bots.linear_algebra import solve
from tests.support.servers import ROOT

EXPERT, CHANCES = "games/bots/expert/weights.json", "games/analysis/chances.json"


@pytest.fixture
def checkout(tmp_path):
    for folder in ("games", "scripts"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def run(checkout, command):
    result = subprocess.run(
        [sys.executable, *command.split()],
        cwd=checkout,
        env={**os.environ, "PYTHONPATH": "."},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert result.stderr == ""
    return result


def changed_presets(checkout, file):
    shipped, learned = (json.loads((folder / file).read_bytes()) for folder in (ROOT, checkout))
    assert list(learned) == list(shipped)
    assert all(any(weights.values()) for weights in learned.values())
    return [preset for preset in shipped if learned[preset] != shipped[preset]]


def test_tuning_one_preset_keeps_the_other(checkout):
    result = run(checkout, "scripts/tune-expert --preset suit-or-rank --passes 2 --games 1")
    assert result.returncode == 0
    assert "suit-or-rank, pass 2: won" in result.stdout
    assert changed_presets(checkout, EXPERT) == ["suit-or-rank"]


def test_chances_fitted_on_too_few_games_are_saved_and_fail_their_check(checkout):
    shipped = run(checkout, "scripts/fit-chances --check-only --check-games 1")
    assert changed_presets(checkout, CHANCES) == []

    fitted = run(checkout, "scripts/fit-chances --games 2 --check-games 1")
    assert changed_presets(checkout, CHANCES) == ["suit-only", "suit-or-rank"]
    assert "Widest gap" in fitted.stdout
    assert fitted.stdout != shipped.stdout
    assert fitted.returncode == 1


def test_equations_are_solved_even_with_a_zero_on_the_diagonal():
    assert solve([[0, 2], [3, 1]], [4, 5]) == pytest.approx([1, 2])
