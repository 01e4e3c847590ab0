import pytest

from tests.chaos.audit import Logged
from tests.chaos.report import run_and_report
from tests.chaos.scale import QUICK
from tests.chaos.timers import Outage, early_timeouts

NO_FINISHER = "from games.results import finisher; finisher.finish = lambda table: None"


async def test_it_fails_when_the_finisher_is_disabled():
    report = await run_and_report(
        "sqlite", 0, seed=1, scale=QUICK._replace(prelude=NO_FINISHER, has_activities=False)
    )
    assert report.figures["games finished"] == QUICK.tables
    for wrong in ("place None", "rating None", "career games 0", "career rated games 0"):
        assert any(wrong in problem for problem in report.problems), report.problems


@pytest.mark.parametrize(
    ("timed_out_at", "outage", "is_early"),
    [
        (115, (50, 60), False),
        (114, (50, 60), True),
        (134, (110, 120), True),
        (135, (110, 120), False),
        (116, (110, 120), True),
        (120, (115.5, 120), False),
    ],
)
def test_a_turn_has_its_whole_time_after_an_outage(timed_out_at, outage, is_early):
    log = [
        Logged(0, "play", "bot", 100),
        *(Logged(1, do, "timeout", timed_out_at) for do in ("draw", "pass")),
    ]
    assert len(list(early_timeouts(log, 0, 15, [Outage("a freeze", *outage)]))) == is_early
