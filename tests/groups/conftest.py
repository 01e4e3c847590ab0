import pytest

from tests.support.groups import group_of


@pytest.fixture
def group(ana, ben, guest):
    """Ana organises it."""
    return group_of(ana, ben, guest)
