"""One run on one set-up, from starting its servers to its figures."""

import statistics
import time
from collections import Counter
from typing import NamedTuple

from .audit import problems_of, read_ledger
from .faults import KINDS
from .rig import SET_UPS
from .run import Run, Stalled
from .scale import FULL


class Report(NamedTuple):
    figures: dict
    problems: list


async def run_and_report(set_up, fault_count, seed, scale=FULL):
    started, problems = time.monotonic(), []
    with SET_UPS[set_up](scale.prelude) as rig:
        run = Run(rig, seed, scale)
        try:
            await run.go(KINDS[set_up], fault_count)
        except Stalled as stalled:
            problems.append(f"stalled: {stalled}")
        ledger = read_ledger(rig.sites[0])
        problems += await problems_of(run, ledger)
        problems += [problem for activity in run.activities for problem in activity.problems(ledger)]
    events, groups, programs = run.activities
    games, tabs = ledger.values(), [tab for match in run.matches for tab in match.tabs]
    recoveries = run.recoveries or [0]
    movers = Counter(by for game in games for _sequence, by, _at in game["rows"])
    figures = {
        "faults": run.faults.total(),
        **{f"  {name.replace('_', ' ')}": count for name, count in sorted(run.faults.items())},
        "outages of every process": len(run.outages),
        "events": len(events.paths),
        "groups": len(groups.paths),
        "pushes": len(groups.phone.received),
        "games of a program": len(programs.paths),
        "games started": len(games),
        "games finished": sum(game["status"] in ("won", "time_up") for game in games),
        "games rated": sum(any(seat["results"]["rating"] for seat in game["seats"]) for game in games),
        "moves logged": movers.total(),
        **{f"  by {by.replace('_', '-')}": count for by, count in sorted(movers.items())},
        "tables shown and checked": sum(len(tab.frames) for tab in tabs),
        "reconnections": sum(tab.connections - 1 for tab in tabs),
        "median seconds until every tab saw a new move": round(statistics.median(recoveries), 1),
        "most seconds until every tab saw a new move": round(max(recoveries), 1),
        "seconds in all": round(time.monotonic() - started),
        "problems": len(problems),
    }
    return Report(figures, problems)
