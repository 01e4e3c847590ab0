"""The site's cache, for rate limits and other short-lived notes: in Redis, or else in this process."""

import logging
import time
from functools import cache
from typing import Any, NamedTuple

from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache

from .logs import warn_seldom

# A login makes a dozen calls, and each would wait a second for a frozen Redis.
LEFT_ALONE_SECONDS = 5
CLOCKS_MAY_DIFFER_BY = 5  # seconds, between machines that share a Redis
REDIS_OPTIONS = {
    "pool_class": "redis.BlockingConnectionPool",
    "max_connections": 20,
    "timeout": 1,
    "socket_connect_timeout": 1,
    "socket_timeout": 1,
}
ENTRY_FORMAT = 2  # part of every key, so that what another release left in Redis is not misread

logger = logging.getLogger(__name__)


class Entry(NamedTuple):
    written_at: float
    value: Any

    @property
    def is_from_the_future(self) -> bool:
        return self.written_at > time.time() + CLOCKS_MAY_DIFFER_BY


class Store:
    """While Redis is away, each process keeps its own entries, so people can still log in."""

    def __init__(self, redis_url: str) -> None:
        self._memory = LocMemCache(redis_url, {"OPTIONS": {"MAX_ENTRIES": 10_000}})
        # In a list, since Django would split a string at any comma in the password.
        options = {"OPTIONS": REDIS_OPTIONS, "VERSION": ENTRY_FORMAT}
        self._redis = RedisCache([redis_url], options) if redis_url else None
        self._left_alone_until = 0.0

    def call(self, method: str, *args: Any) -> Any:
        if self._redis and time.monotonic() >= self._left_alone_until:
            from redis import AuthenticationError, RedisError  # only a site that uses it pays its 7 MB

            try:
                return getattr(self._redis, method)(*args)
            except RedisError as error:
                self._left_alone_until = time.monotonic() + LEFT_ALONE_SECONDS
                if isinstance(error, AuthenticationError):
                    warn_seldom(logger, "Redis refuses the password in REDIS_URL")
        return getattr(self._memory, method)(*args)


_shared_store = cache(Store)  # Django makes a cache object for each request, and they need only one pool


class SiteCache(BaseCache):
    """Forgets what was written before the clock was set back.

    Expiry, in Redis too, and allauth's rate limits go by the wall clock, so they would stand still until it
    had caught up.
    """

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self._call = _shared_store(location).call

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        entry = self._call("get", key, None, version)
        return default if entry is None or entry.is_from_the_future else entry.value

    def set(self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> None:
        self._call("set", key, Entry(time.time(), value), timeout, version)

    def add(self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        while not self._call("add", key, Entry(time.time(), value), timeout, version):
            entry = self._call("get", key, None, version)
            if entry is None or not entry.is_from_the_future:
                return False
            self.delete(key, version)
        return True

    def touch(self, key: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> bool:
        return self.has_key(key, version) and bool(self._call("touch", key, timeout, version))

    def delete(self, key: Any, version: int | None = None) -> bool:
        return bool(self._call("delete", key, version))

    def clear(self) -> None:
        self._call("clear")
