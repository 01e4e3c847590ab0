"""One run on one set-up, from starting its servers to its figures."""

import statistics
import time
from typing import NamedTuple

from .audit import problems_of, read_ledger
from .rig import SET_UPS
from .run import Run, Stalled


class Report(NamedTuple):
    figures: dict
    problems: list


async def run_and_report(set_up, fault_count, seed, tables=6):
    started, problems = time.monotonic(), []
    with SET_UPS[set_up]() as rig:
        run = Run(rig, seed, tables)
        try:
            await run.go(fault_count)
        except Stalled as stalled:
            problems.append(f"stalled: {stalled}")
        ledger = read_ledger(rig.sites[0])
        problems += await problems_of(run, ledger)
    games, tabs = ledger["games"].values(), [tab for match in run.matches for tab in match.tabs]
    recoveries = run.recoveries or [0]
    figures = {
        "faults": run.faults.total(),
        **{f"  {name.replace('_', ' ')}": count for name, count in sorted(run.faults.items())},
        "games started": len(games),
        "games finished": sum(game["status"] == "won" for game in games),
        "moves logged": sum(game["move_count"] for game in games),
        "tables shown and checked": sum(len(tab.frames) for tab in tabs),
        "reconnections": sum(tab.connections - 1 for tab in tabs),
        "median seconds until every tab saw a new move": round(statistics.median(recoveries), 1),
        "most seconds until every tab saw a new move": round(max(recoveries), 1),
        "seconds in all": round(time.monotonic() - started),
        "problems": len(problems),
    }
    return Report(figures, problems)
