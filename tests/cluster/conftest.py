from contextlib import contextmanager

import pytest

from tests.conftest import require
from tests.support.servers import PostgreSQL, Redis, Site


@pytest.fixture(scope="package")
def shared_redis():
    require("redis-server")
    with Redis() as server:
        yield server


@pytest.fixture(scope="package")
def shared_postgresql():
    require("postgres")
    with PostgreSQL() as server:
        yield server


@pytest.fixture(scope="package")
def two_processes(shared_redis, shared_postgresql):
    """Starts two Daphne processes of one site, and fails if either logs an error."""

    @contextmanager
    def start(**options):
        options |= {"REDIS_URL": shared_redis.url, "DATABASE_URL": shared_postgresql.url}
        with Site(**options) as first, Site(first.folder, **options) as second:
            yield first, second
            assert first.errors() + second.errors() == []

    return start
