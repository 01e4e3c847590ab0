import time
from functools import partialmethod
from typing import Any

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

# A login makes a dozen calls, and each would wait a second for a frozen Redis.
LEFT_ALONE_SECONDS = 5

_in_this_process = LocMemCache("while-redis-is-away", {"OPTIONS": {"MAX_ENTRIES": 10_000}})


class ForgivingRedisCache(RedisCache):
    """While Redis is away, rate limits are counted by each process, and people can still log in."""

    _left_alone_until = 0.0  # on the class, since each request gets a cache object of its own

    def _call(self, method: str, *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= self._left_alone_until:
            try:
                return getattr(super(), method)(*args, **kwargs)
            except RedisError:
                ForgivingRedisCache._left_alone_until = time.monotonic() + LEFT_ALONE_SECONDS
        return getattr(_in_this_process, method)(*args, **kwargs)


# Every method of RedisCache that goes to Redis.
_FOR_ONE_KEY = ("add", "get", "set", "touch", "delete", "has_key", "incr")
for _method in (*_FOR_ONE_KEY, "get_many", "set_many", "delete_many", "clear"):
    setattr(ForgivingRedisCache, _method, partialmethod(ForgivingRedisCache._call, _method))
