import json
import os
import subprocess
import sys

from tests.engine.test_reader import CLEAN, move, with_
from tests.support.servers import ROOT, free_port


def replay(*arguments):
    """With a database that is not there, and a data folder that cannot be made."""
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "crazy8site.settings",
        "DATABASE_URL": f"postgresql://nobody@127.0.0.1:{free_port()}/none",
        "CRAZY8_DATA_DIR": f"{os.devnull}/none",
    }
    command = [sys.executable, ROOT / "manage.py", "replay", *arguments]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert result.stderr == ""
    return result.returncode, result.stdout.splitlines()


def test_one_line_of_json_for_each_file_in_order(tmp_path):
    for name, data in {"legal": with_(), "illegal": move(cards=["6D"]), "broken": b"{"}.items():
        (tmp_path / name).write_bytes(data)
    status, lines = replay(
        "--json", *(tmp_path / name for name in ("legal", "illegal", "broken", "gone", "."))
    )
    legal, illegal, *errors = map(json.loads, lines)
    assert status == 1
    assert (legal["hands"], legal["top"], legal["announced"]) == (
        [["6D"], ["9H"], ["2S"]],
        "TH",
        [True, False, False],
    )
    assert (illegal["refused"], illegal["reason"]) == (
        0,
        "Follow suit: play a heart or your wild card, or pass.",  # its stock is empty
    )
    causes = ["not valid JSON", "No such file", "directory"]
    assert all(cause in error["error"] for cause, error in zip(causes, errors, strict=True))


def test_a_game_is_told_in_sentences_and_names_cannot_steer_the_terminal(tmp_path):
    (tmp_path / "game").write_bytes(with_(players=["A\x1b[2Jna", *CLEAN["players"][1:]]))
    status, lines = replay(tmp_path / "game")
    assert status == 0
    assert lines[1] == "    0  A?[2Jna plays 10 of hearts. A?[2Jna calls “Last card!”"
