"""How large and slow a run is."""

from typing import NamedTuple


class Scale(NamedTuple):
    tables: int
    turn_seconds: int  # at the tables where timers run out
    outage_seconds: tuple[float, float]  # a range, above the shortest stall that the site makes up for
    has_activities: bool = True  # events, groups and programs
    prelude: str = ""  # Python for each server to run first


FULL = Scale(tables=6, turn_seconds=2, outage_seconds=(6.5, 11))
QUICK = Scale(
    tables=2,
    turn_seconds=1,
    outage_seconds=(2, 2),
    prelude=(
        "from games.live import outages, ticker; outages.STALL /= 5; outages.UPTIME_EVERY /= 5; "
        "outages.OVERLOAD_NOTED_EVERY /= 5; ticker.LONGEST_SLEEP /= 2.5"
    ),
)
