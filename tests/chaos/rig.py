"""The two ways to run the site."""

from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.support.servers import PostgreSQL, Redis, Site

from .clock import SiteClock

# Slow enough for games to be under way when a fault comes. Mischief is the point, so it is not rate limited.
_OPTIONS = {
    "settings": {
        "BOT_PAUSES": dict.fromkeys(("slow", "normal", "fast", "instant"), 0.01),
        "CATCH_GRACE": 0.1,
        "BREAK_BETWEEN_HEATS": 0.5,
    },
    "CRAZY8_RATE_LIMITS": "off",
}
_NO_WAIT_FOR_CATCHES = "from games.play import clocks; clocks.CATCH_WINDOW /= 20; clocks.BOT_REACTION /= 20"


class Rig(NamedTuple):
    sites: list[Site]
    clock: SiteClock
    redis: Redis | None = None
    postgresql: PostgreSQL | None = None


@contextmanager
def sqlite(prelude):
    with (
        _clock() as clock,
        Site(prelude="\n".join([clock.prelude, _NO_WAIT_FOR_CATCHES, prelude]), **_OPTIONS) as site,
    ):
        yield Rig([site], clock)


@contextmanager
def cluster(prelude):
    with ExitStack() as stack:
        clock, redis, postgresql = (stack.enter_context(part()) for part in (_clock, Redis, PostgreSQL))
        options = {**_OPTIONS, "REDIS_URL": redis.url, "DATABASE_URL": postgresql.url}
        options["prelude"] = "\n".join([clock.prelude, _NO_WAIT_FOR_CATCHES, prelude])
        first = stack.enter_context(Site(**options))
        yield Rig([first, stack.enter_context(Site(first.folder, **options))], clock, redis, postgresql)


@contextmanager
def _clock():
    with TemporaryDirectory(prefix="crazy8-") as folder:
        yield SiteClock(Path(folder) / "clock")


SET_UPS = {"sqlite": sqlite, "cluster": cluster}
