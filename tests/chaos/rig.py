"""The two ways to run the site."""

from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.support.push import PushService
from tests.support.servers import PostgreSQL, Redis, Site

from .clock import SiteClock

# Slow enough for games to be under way when a fault comes.
_SETTINGS = {
    "BOT_PAUSES": dict.fromkeys(("slow", "normal", "fast", "instant"), 0.01),
    "CATCH_GRACE": 0.1,
    "BREAK_BETWEEN_HEATS": 0.5,
    "SEEN_AGAIN_WITHIN": 0,
}
_NO_WAIT_FOR_CATCHES = "from games.play import clocks; clocks.CATCH_WINDOW /= 20; clocks.BOT_REACTION /= 20"


class Rig(NamedTuple):
    sites: list[Site]
    clock: SiteClock
    push_service: PushService
    redis: Redis | None = None
    postgresql: PostgreSQL | None = None


@contextmanager
def sqlite(prelude):
    with _clock() as clock, PushService() as pushes, Site(**_options(clock, pushes, prelude)) as site:
        yield Rig([site], clock, pushes)


@contextmanager
def cluster(prelude):
    with ExitStack() as stack:
        helpers = [stack.enter_context(part()) for part in (_clock, PushService, Redis, PostgreSQL)]
        clock, pushes, redis, postgresql = helpers
        options = _options(clock, pushes, prelude) | {"REDIS_URL": redis.url, "DATABASE_URL": postgresql.url}
        first = stack.enter_context(Site(**options))
        yield Rig([first, stack.enter_context(Site(first.folder, **options))], *helpers)


def _options(clock, push_service, prelude):
    """Mischief is the point, so it is not rate limited."""
    return {
        "settings": _SETTINGS | {"PUSH_SERVICES": push_service.setting},
        "prelude": "\n".join([clock.prelude, _NO_WAIT_FOR_CATCHES, prelude]),
        "CRAZY8_RATE_LIMITS": "off",
    }


@contextmanager
def _clock():
    with TemporaryDirectory(prefix="crazy8-") as folder:
        yield SiteClock(Path(folder) / "clock")


SET_UPS = {"sqlite": sqlite, "cluster": cluster}
