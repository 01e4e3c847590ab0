import json
from pathlib import Path

import pytest

from games.engine import IllegalMove, read_record, replay
from games.engine.record import summary

CASES = json.loads((Path(__file__).parent.parent / "data/rule-cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_rule_case(case):
    record = read_record(json.dumps(case["record"]).encode())
    try:
        result = summary(replay(record))
    except IllegalMove as illegal:
        result = {"refused": illegal.index}
    assert {key: result.get(key) for key in case["expect"]} == case["expect"]
