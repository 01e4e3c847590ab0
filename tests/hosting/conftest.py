import pytest

from tests.hosting.stored import unpack_migrated
from tests.support.servers import Site


@pytest.fixture
def stored_site(tmp_path):
    """A site that has players and games, and has not been started."""
    folder = tmp_path / "site"
    folder.mkdir()
    unpack_migrated(folder / "crazy8.sqlite3")
    return Site(folder, CRAZY8_RATE_LIMITS="off")
