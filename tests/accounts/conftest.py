import pytest


@pytest.fixture
def with_mail(settings):
    settings.MAIL_CONFIGURED, settings.ACCOUNT_EMAIL_VERIFICATION = True, "optional"
