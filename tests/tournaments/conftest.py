import pytest

from tests.support.events import stop_the_clock


@pytest.fixture
def run_for(monkeypatch, wait, db):
    return stop_the_clock(monkeypatch, wait)
