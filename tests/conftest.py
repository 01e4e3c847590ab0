import asyncio
import inspect
import os
import secrets
from functools import wraps
from random import Random
from types import SimpleNamespace

import pytest
from django.core.cache import cache
from hypothesis import settings as hypothesis_settings

from games.lobbies import state
from games.play import storage
from games.play.uptime import uptime
from games.review import history
from games.screens import region
from tests.support.servers import MissingProgram, PostgreSQL, Redis, find_program

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=300
)
hypothesis_settings.load_profile("seeded")

pytest_plugins = ["tests.support.cast", "tests.support.databases"]


def require(*names):
    """The path of a program. Without it the test is skipped, except in CI, where that is a failure."""
    try:
        return find_program(*names)
    except MissingProgram as missing:
        if os.environ.get("CI", "").lower() == "true":
            pytest.fail(str(missing))
        pytest.skip(str(missing))


# These start servers of their own, or wait out real clocks. Longest first.
SLOW = (
    *("chaos/", "hosting/test_backup", "hosting/test_serve", "cluster/", "api/test_real", "hosting/"),
    *(f"live/test_{name}" for name in ("outages", "ticker", "limits", "forms_once", "pages", "overload")),
    *(f"browser/test_{name}" for name in ("every_page", "connection", "shipped_site", "taps", "family", "")),
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the slow files and put them first, so that no worker is left alone with one at the end.

    Run each ``async def`` test on a loop of its own.
    """

    def place(item):
        return next((n for n, path in enumerate(SLOW) if item.nodeid.startswith(f"tests/{path}")), len(SLOW))

    items.sort(key=place)
    for item in items:
        if place(item) < len(SLOW):
            item.add_marker("slow")
        if inspect.iscoroutinefunction(getattr(item, "obj", None)):
            item.obj = _blocking(item.obj)


def _blocking(test):
    @wraps(test)
    def run(*args, **kwargs):
        asyncio.run(test(*args, **kwargs))

    return run


@pytest.fixture(autouse=True)
def _forget_earlier_tests():
    """Row ids come round again from one test to the next."""
    cache.clear()
    storage._cache.clear()
    uptime.back_at = 0
    history._history.cache_clear()
    state._state_during_play.cache_clear()
    region._render_recurring.cache_clear()


@pytest.fixture(autouse=True)
def _seeded_deals(request, monkeypatch):
    """A game that a test deals in this process follows from that test's name."""
    dice = Random(request.node.name)
    seeded = SimpleNamespace(**vars(secrets) | {"token_hex": lambda size: dice.randbytes(size).hex()})
    monkeypatch.setattr("games.models.lobby.secrets", seeded)
    monkeypatch.setattr("games.tournaments.heats.SystemRandom", lambda: dice)


@pytest.fixture
def redis():
    require("redis-server")
    with Redis() as server:
        yield server


@pytest.fixture
def postgresql():
    require("postgres")
    with PostgreSQL() as server:
        yield server
