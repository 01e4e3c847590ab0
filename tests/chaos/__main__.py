"""Plays games through real sockets on loopback while breaking things, then checks that nothing was lost."""

import argparse
import asyncio
import sys

from tests.support.servers import MissingProgram

from .report import run_and_report
from .rig import SET_UPS
from .scale import FULL, QUICK

MOST_FAULTS = 2000


def main():
    parser = argparse.ArgumentParser(prog="scripts/chaos", description=__doc__)
    parser.add_argument("--faults", type=int, default=120, help="shared among the set-ups (default: 120)")
    parser.add_argument("--seed", type=int, default=1, help="fixes the faults and their order (default: 1)")
    parser.add_argument("--set-up", choices=SET_UPS, help="only this one (default: both)")
    parser.add_argument("--quick", action="store_true", help="two tables, and outages of 2 s")
    options = parser.parse_args()
    names = [options.set_up] if options.set_up else list(SET_UPS)
    if not len(names) <= options.faults <= MOST_FAULTS:
        parser.error(f"--faults must be from {len(names)} to {MOST_FAULTS}")
    failed = False
    for index, name in enumerate(names):
        share = (options.faults + index) // len(names)
        print(f"{name}: {share} faults, seed {options.seed}", flush=True)
        try:
            figures, problems = asyncio.run(
                run_and_report(name, share, options.seed, QUICK if options.quick else FULL)
            )
        except MissingProgram as missing:
            sys.exit(f"{missing}. Install it, or use --set-up sqlite.")
        for label, value in figures.items():
            print(f"  {label:<48}{value:>8}")
        for problem in problems:
            print(f"  PROBLEM {problem}")
        failed = failed or bool(problems)
    sys.exit(failed)


main()
