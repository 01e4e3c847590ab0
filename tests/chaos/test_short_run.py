import pytest

from tests.chaos.faults import KINDS
from tests.chaos.report import run_and_report
from tests.chaos.scale import QUICK
from tests.conftest import require


@pytest.mark.parametrize("set_up", KINDS)
async def test_each_kind_of_fault_once(set_up):
    if set_up == "cluster":
        require("redis-server")
        require("postgres")
    report = await run_and_report(set_up, len(KINDS[set_up]), seed=1, scale=QUICK)
    assert report.problems == []
    assert report.figures["faults"] == len(KINDS[set_up])
    assert [name for name in ("events", "groups", "games of a program") if not report.figures[name]] == []
