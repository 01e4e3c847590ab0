import json
from collections import Counter
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from games.bots.series import margin
from games.engine import read_record, replay
from tests.support.servers import ROOT


def simulate(*arguments, bots="expert,normal,normal", games=6):
    out = StringIO()
    common = ["--bots", bots, f"--games={games}", "--first-round=2"]
    call_command("simulate", *common, *arguments, stdout=out, stderr=StringIO())
    return out.getvalue()


def test_saved_records_agree_with_the_results_and_rotate_seats(tmp_path):
    results = json.loads(simulate("--json", "--seed=a", "--preset=suit-or-rank", f"--save={tmp_path}/new"))
    records = [read_record(file.read_bytes()) for file in sorted((tmp_path / "new").iterdir())]
    assert results["games"] == 6
    assert Counter(results["wins"]) == Counter(record.players[replay(record).winner] for record in records)
    assert [record.players.index("expert") for record in records] == [0, 1, 2, 0, 1, 2]
    assert len({record.seed for record in records}) == 6
    assert all(record.rules.match_rank for record in records)


def test_the_reported_seed_plays_the_same_games_again():
    first = json.loads(simulate("--json"))
    again = json.loads(simulate("--json", f"--seed={first['seed']}"))
    assert (again["wins"], again["median_turns"]) == (first["wins"], first["median_turns"])


def test_the_report_tolerates_case_and_spaces_and_gives_margins():
    assert "normal ×3: won 6, or 100.0% ± 24.8 (par 100.0%)" in simulate(bots=" Normal, NORMAL ,normal")


def test_the_margin_of_a_large_series_is_the_usual_one():
    assert margin(1000, 2000) == pytest.approx(0.0219, abs=0.0001)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"bots": "expert,wizard,normal"}, "no bot level “wizard”"),
        ({"bots": "easy,easy"}, "3 to 6 levels"),
        ({"bots": "easy," * 7}, "not 7"),
        ({"games": 0}, "at least 1"),
    ],
)
def test_bad_input_is_explained(options, message):
    with pytest.raises(CommandError, match=message):
        simulate(**options)


def test_a_folder_that_cannot_be_written_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CommandError, match="Cannot save records in"):
        simulate(f"--save={tmp_path}/file/games")


def test_the_example_beats_easy_bots():
    bot = f"{ROOT}/examples/mybot.py:play"
    assert (
        json.loads(simulate("--json", "--seed=a", "--first-round=5", bots=f"{bot},easy,easy", games=100))[
            "wins"
        ][bot]
        > 45
    )


@pytest.mark.parametrize(
    ("name", "body", "told"),
    [
        ("raising", "view.hand[99]", ["hand = (", "raising.py", "IndexError"]),
        ("passing", "Action(view.seat, 'pass')", ["in game 1", "hand = (", "Draw a card before you pass."]),
        ("silent", "None", ["hand = (", "must return a games.engine.Action, not None"]),
        ("misspelt", "Action(view.seat, 'play', ['1X'])", ["hand = (", "there is no card"]),
        ("unfinished", "(", ["Cannot load", "SyntaxError"]),
    ],
)
def test_a_faulty_bot_gets_the_position_and_the_cause(tmp_path, monkeypatch, name, body, told):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / f"{name}.py").write_text(
        f"from games.engine import Action\ndef play(view):\n    return {body}"
    )
    with pytest.raises(CommandError) as caught:
        simulate(bots=f"{name}:play,normal,normal")
    assert [words for words in told if words not in str(caught.value)] == []
