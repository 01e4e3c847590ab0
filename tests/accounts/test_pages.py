import pytest

from tests.accounts.test_mailed_links import confirmation_link, reset_link
from tests.support.cast import browser, text_of
from tests.support.servers import ROOT

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("with_mail")]
PAGES = """
    login logout inactive email confirm-email/old password/change password/reset password/reset/done
    password/reset/key/1-old password/reset/key/done
"""


def test_no_page_is_left_in_allauths_look_or_words(ana):
    client = browser(ana, headers={"Accept-Language": "fr-CA"})
    for path in [*(f"/accounts/{page}/" for page in PAGES.split()), confirmation_link(ana), reset_link(ana)]:
        page = client.get(path)
        assert page.status_code == 200, path
        assert page.templates[0].origin.name.startswith(str(ROOT / "templates")), path
        assert "e-mail" not in text_of(page).lower(), path
        assert "placeholder=" not in page.text, path


def test_only_a_guest_is_warned_before_logging_out(ana, guest):
    pages = [text_of(browser(user).get("/accounts/logout/")) for user in (ana, guest)]
    assert ["for good" in page for page in pages] == [False, True]
