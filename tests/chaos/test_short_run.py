from tests.chaos import faults
from tests.chaos.report import run_and_report
from tests.conftest import require


async def test_each_kind_of_fault_once_on_sqlite():
    report = await run_and_report("sqlite", len(faults.ANYWHERE), seed=1, tables=2)
    assert report.problems == []
    assert report.figures["faults"] == len(faults.ANYWHERE)


async def test_each_kind_of_fault_once_on_a_cluster():
    require("redis-server")
    require("postgres")
    report = await run_and_report("cluster", len(faults.IN_A_CLUSTER), seed=1, tables=2)
    assert report.problems == []
    assert report.figures["faults"] == len(faults.IN_A_CLUSTER)
