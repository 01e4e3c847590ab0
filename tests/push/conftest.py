import pytest

from tests.support.cast import browser, leave_the_site
from tests.support.push import PushService


@pytest.fixture
def service(settings):
    with PushService() as service:
        settings.PUSH_SERVICES = service.setting
        yield service


@pytest.fixture
def phone_of(service):
    """Turns notifications on in a new browser of theirs, which they then close."""

    def subscribe(user, language="en", **fields):
        phone = service.new_phone()
        phone.browser = browser(user, headers={"Accept-Language": language})
        assert phone.browser.post("/notifications/subscribe/", phone.fields | fields).status_code == 204
        leave_the_site(user)
        return phone

    return subscribe
