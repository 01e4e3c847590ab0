"""What processes and all their descendants have used, from Linux's /proc."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

MS_A_TICK = 1000 / os.sysconf("SC_CLK_TCK")
KB_A_PAGE = os.sysconf("SC_PAGE_SIZE") / 1024
# Positions in /proc/PID/stat after the command's name. The times include children that have exited.
PARENT, CPU_TIMES, THREADS, RESIDENT_PAGES = 1, slice(11, 15), 17, 21


def cpu_ms(pids: Iterable[int]) -> float:
    return MS_A_TICK * sum(int(ticks) for stat in _family(pids) for ticks in stat[CPU_TIMES])


def rss_kb(pids: Iterable[int]) -> float:
    return KB_A_PAGE * sum(int(stat[RESIDENT_PAGES]) for stat in _family(pids))


def threads(pid: int) -> int:
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()[THREADS])


def _family(pids: Iterable[int]) -> Iterator[list[str]]:
    stats = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):  # it has just exited
            stats[int(path.parent.name)] = path.read_text().rpartition(") ")[2].split()
    generation = set(pids)
    while generation:
        yield from (stats[pid] for pid in generation)
        generation = {pid for pid, stat in stats.items() if int(stat[PARENT]) in generation}
