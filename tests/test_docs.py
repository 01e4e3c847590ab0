"""The examples in the docs are run, and their links followed."""

import json
import re
import subprocess
import sys

from games import engine
from games.engine import HouseRules, Record, read_record, replay
from games.engine.proof import draw_seats
from tests.support.servers import ROOT

RECORDS = (ROOT / "docs/records.md").read_text(encoding="utf-8")
CHECK_A_DEAL, PLAY_A_GAME = re.findall(r"```python\n(.*?)```", RECORDS, re.S)


def run(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *arguments], cwd=ROOT, capture_output=True, text=True)


def test_the_lines_that_check_a_deal(tmp_path):
    proof, _order = draw_seats("7" * 64, ["c" * 32, "", "a" * 32, ""])
    record = Record(players=tuple("ABCD"), seed=proof.seed, rules=HouseRules(first_round=5), proof=proof)
    path = tmp_path / "record.json"
    path.write_text(json.dumps(record.as_json()))
    assert run(CHECK_A_DEAL, path).stdout.splitlines() == [" ".join(hand) for hand in record.start().hands]

    path.write_text(path.read_text().replace("c" * 32, "d" * 32))
    assert "AssertionError" in run(CHECK_A_DEAL, path).stderr


def test_the_example_record_is_legal():
    [example] = re.findall(r"```json\n(.*?)```", RECORDS, re.S)
    assert replay(read_record(example.encode())).hands[1] == ("9H", "QH", "4C")


def test_the_engine_example_plays_to_a_winner():
    assert re.fullmatch(r"\((\d, ){3}\d\)\n", run(PLAY_A_GAME).stdout)


def test_every_public_name_of_the_engine_is_documented():
    assert [name for name in engine.__all__ if f"`{name}" not in RECORDS] == []


def test_every_link_between_pages_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target, anchor in re.findall(
            r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")
        ):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name} links to {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], (
                    anchor
                )


def test_every_field_of_a_view_is_documented():
    page = (ROOT / "docs/bots.md").read_text(encoding="utf-8")
    assert [name for name in engine.SeatView._fields if f"`{name}`" not in page] == []
