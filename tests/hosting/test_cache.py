import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.cache import cache
from redis import Redis

from tests.hosting.failures import refusal
from tests.support.servers import Site
from tests.support.visitor import Visitor


@pytest.fixture(params=["in memory", "in Redis"])
def either_cache(request, settings):
    if request.param == "in Redis":
        settings.CACHES = {
            "default": settings.CACHES["default"] | {"LOCATION": request.getfixturevalue("redis").url}
        }


def test_setting_the_clock_back_an_hour_freezes_no_limit(either_cache, client, db, settings, monkeypatch):
    def try_codes():
        return [client.post("/join/", {"code": "XXXXXX"}).status_code for _ in range(3)]

    settings.ACCOUNT_RATE_LIMITS = {"table_code": "2/5m/ip"}
    assert try_codes() == [200, 200, 429]
    assert [cache.add("claim", 1, 300), cache.add("claim", 2, 300)] == [True, False]

    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() - 3600 + 301)
    assert try_codes() == [200, 200, 429]
    assert [cache.add("claim", 3, 300), cache.add("claim", 4, 300), cache.get("claim")] == [True, False, 3]


def test_threads_share_their_connections_to_redis(redis, settings):
    settings.CACHES = {"default": settings.CACHES["default"] | {"LOCATION": redis.url}}
    with Redis.from_url(redis.url) as observer:
        before = observer.info()["total_connections_received"]
        for number in range(10):
            with ThreadPoolExecutor(1) as thread:
                thread.submit(lambda key: cache.set(key, 1), f"key{number}").result()
        assert (observer.dbsize(), observer.info()["total_connections_received"] - before) == (10, 1)


async def test_a_password_may_hold_a_comma_and_a_wrong_one_is_named(redis, stored_site):
    def site_with(password):
        return Site(stored_site.folder, REDIS_URL=redis.url.replace("//", f"//:{password}@"))

    with Redis.from_url(redis.url) as admin:
        admin.config_set("requirepass", "hunter,2;")
        line = refusal(site_with("hunter3").manage("serve", "--port", 0))
        assert ("REDIS_URL" in line, "password" in line, "hunter" in line) == (True, True, False)

        with site_with("hunter,2;") as site:
            visitor = await Visitor(site.url).sign_up("Newcomer")
            assert admin.keys("*signup*")

            admin.config_set("requirepass", "changed")
            admin.client_kill_filter(_type="normal", skipme=True)
            await visitor.open_lobby()
            assert site.log.count("Redis refuses the password in REDIS_URL") == 1
            assert "hunter" not in site.log
