import pytest

from tests.views.routes import Scene


@pytest.fixture
def scene(request, settings, db):
    settings.ACCOUNT_RATE_LIMITS = False
    return Scene(getattr(request, "param", "private running"), request.getfixturevalue)
