"""The command line behind scripts/bench."""

import asyncio
import gc
import json
import resource
import signal
from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterator
from math import inf
from pathlib import Path

from .load import Figures
from .scenarios.disturbances import disturbances
from .scenarios.endurance import endurance
from .scenarios.engine import engine
from .scenarios.event import event
from .scenarios.growth import long_game, many_tables, pauses, spectators
from .scenarios.moves import compare, cost, moves
from .scenarios.phone import phone
from .scenarios.programs import programs
from .scenarios.restart import restart
from .scenarios.storage import archive, large_group, stored_bytes

SCENARIOS = {
    scenario.__name__.replace("_", "-"): scenario
    for scenario in (
        moves,
        compare,
        cost,
        many_tables,
        pauses,
        long_game,
        spectators,
        disturbances,
        programs,
        restart,
        event,
        endurance,
        archive,
        large_group,
        stored_bytes,
        engine,
        phone,
    )
}


def main() -> None:
    options = _parser().parse_args()
    # 500 tables need more files than the usual 1,024. The servers inherit the limit.
    _soft, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the servers are stopped too
    gc.set_threshold(100_000, 10, 2**30)  # a full collection here would be timed as the server's delay
    figures = asyncio.run(SCENARIOS[options.scenario](options))
    print(json.dumps(figures) if options.json else "\n".join(_outline(figures)))


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="scripts/bench",
        description="Measure the real server. A move is one command: a draw that also passes counts once.",
        epilog="scenarios:\n" + "\n".join(f"  {name:14}{run.__doc__}" for name, run in SCENARIOS.items()),
        formatter_class=RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("scenario", nargs="?", default="moves", choices=SCENARIOS, metavar="SCENARIO", help="default: moves")
    add("--json", action="store_true", help="print one line of JSON")
    add("--tables", type=_positive(int), default=50, help="tables of four (default: 50)")
    add(
        "--pace",
        type=_positive(float),
        default=0.5,
        help="seconds between a paced table's moves (default: 0.5)",
    )
    add("--processes", type=_positive(int), default=0, help="run this many on Redis and PostgreSQL")
    add("--together", action="store_true", help="send a table's sockets to one process, as the proxy does")
    add(
        "--scale",
        type=_positive(float),
        default=1.0,
        help="multiplies durations and stored data (default: 1)",
    )
    add("--beside", type=_checkout, metavar="FOLDER", help="for phone: another checkout to measure in turn")
    return parser


def _checkout(text: str) -> Path:
    if not Path(text, ".venv/bin/python").exists():
        raise ArgumentTypeError("must be a checkout with a .venv, which its scripts/test makes")
    return Path(text).resolve()


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < kind(text) < inf:
            raise ArgumentTypeError("must be more than 0")
        return kind(text)

    return number


def _outline(figures: Figures, indent: str = "") -> Iterator[str]:
    for name, value in figures.items():
        if isinstance(value, dict):
            yield indent + str(name)
            yield from _outline(value, indent + "  ")
        else:
            yield f"{indent + str(name):32} {value}"


if __name__ == "__main__":
    main()
