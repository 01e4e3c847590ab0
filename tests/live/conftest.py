import pytest

from tests.support.servers import Site


@pytest.fixture(scope="package")
def _shared_site():
    with Site(CRAZY8_RATE_LIMITS="off", settings={"CATCH_GRACE": 0}) as site:
        yield site


@pytest.fixture
def site(_shared_site):
    """One server for most tests. Each also fails if it made the server log an error."""
    earlier = len(_shared_site.errors())
    yield _shared_site
    assert _shared_site.errors()[earlier:] == []
