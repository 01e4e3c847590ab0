"""The two ways to run the site."""

from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from tests.support.servers import PostgreSQL, Redis, Site

# Slow enough for games to be under way when a fault comes. Mischief is the point, so it is not rate limited.
_OPTIONS = {
    "settings": {"BOT_PAUSES": dict.fromkeys(("slow", "normal", "fast", "instant"), 0.01)},
    "CRAZY8_RATE_LIMITS": "off",
}


class Rig(NamedTuple):
    sites: list[Site]
    redis: Redis | None = None
    postgresql: PostgreSQL | None = None


@contextmanager
def sqlite():
    with Site(**_OPTIONS) as site:
        yield Rig([site])


@contextmanager
def cluster():
    with ExitStack() as stack:
        redis, postgresql = stack.enter_context(Redis()), stack.enter_context(PostgreSQL())
        options = {**_OPTIONS, "REDIS_URL": redis.url, "DATABASE_URL": postgresql.url}
        first = stack.enter_context(Site(**options))
        yield Rig([first, stack.enter_context(Site(first.folder, **options))], redis, postgresql)


SET_UPS = {"sqlite": sqlite, "cluster": cluster}
