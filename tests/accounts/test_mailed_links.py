from io import StringIO

import pytest
from allauth.account.models import EmailAddress
from django.contrib.auth import get_user
from django.core.management import call_command

from accounts.confirmation_keys import confirmation_key
from tests.accounts.test_password_reset import NEW, path_in
from tests.accounts.test_signing_in import log_in
from tests.support.cast import browser, text_of

pytestmark = pytest.mark.django_db
NEW_TWICE = {"password1": NEW, "password2": NEW}


def confirmation_link(user):
    address = EmailAddress.objects.create(user=user, email="family@example.org")
    return f"/accounts/confirm-email/{confirmation_key(address)}/"


def reset_link(user):
    call_command("resetlink", user.username, stdout=(printed := StringIO()))
    return path_in(printed.getvalue())


@pytest.fixture(params=["guest", "ben"])
def someone_else(request):
    return request.getfixturevalue(request.param)


def test_confirming_an_address_leaves_someone_else_logged_in(ana, someone_else):
    client, link = browser(someone_else), confirmation_link(ana)
    page = text_of(client.get(link))
    assert "Ana · family@example.org" in page
    assert f"still playing as {someone_else}" in page
    assert not EmailAddress.objects.get().verified
    for _tap in range(2):
        assert "Address confirmed" in text_of(client.post(link, follow=True))
    assert EmailAddress.objects.get(verified=True).user == ana
    assert get_user(client) == someone_else


def test_choosing_a_password_leaves_someone_else_logged_in(ana, someone_else):
    client, link = browser(someone_else), reset_link(ana)
    assert "For the account Ana" in text_of(client.get(link))
    page = text_of(client.post(link, NEW_TWICE, follow=True))
    assert "Password changed" in page
    assert f"still playing as {someone_else}" in page
    assert get_user(client) == someone_else
    assert log_in(browser(), "Ana", NEW).url == "/"


def test_an_expired_link_changes_nothing_and_logs_nobody_out(ana, someone_else, wait, settings):
    confirmation, reset = confirmation_link(ana), reset_link(ana)
    wait(4 * 24 * 3600)
    settings.PASSWORD_RESET_TIMEOUT = -1
    client = browser(someone_else)
    for link in (confirmation, reset):
        assert "has expired" in text_of(client.get(link))
        assert "has expired" in text_of(client.post(link, NEW_TWICE, follow=True))
    assert get_user(client) == someone_else
    assert not EmailAddress.objects.get().verified
    assert log_in(browser(), "Ana").url == "/"


def test_a_link_logs_nobody_in(client, ana):
    client.post(confirmation_link(ana))
    ana.refresh_from_db()
    assert "Password changed" in text_of(client.post(reset_link(ana), NEW_TWICE, follow=True))
    assert not get_user(client).is_authenticated


def test_resetting_ones_own_password_logs_out_only_the_other_browsers(ana):
    here, elsewhere = browser(ana), browser(ana)
    assert "Your password is changed" in text_of(here.post(reset_link(ana), NEW_TWICE, follow=True))
    assert get_user(here) == ana
    assert not get_user(elsewhere).is_authenticated


def test_a_double_tap_is_told_that_it_worked_but_another_password_is_not(client, ana):
    link = reset_link(ana)
    for _tap in range(2):
        assert "Password changed" in text_of(client.post(link, NEW_TWICE, follow=True))
    another = dict.fromkeys(NEW_TWICE, "a second thought")
    assert "no longer works" in text_of(client.post(link, another, follow=True))
    assert log_in(client, "Ana", NEW).url == "/"


def test_two_reset_links_can_be_open_at_once_and_finished_on_another_device(client, ana, ben):
    pages = [client.get(reset_link(user), follow=True).request["PATH_INFO"] for user in (ana, ben)]
    client.post(pages[0], NEW_TWICE)
    browser().post(pages[1], NEW_TWICE)
    assert [log_in(browser(), name, NEW).status_code for name in ("Ana", "Ben")] == [302, 302]


@pytest.mark.parametrize("typed", [{}, dict.fromkeys(NEW_TWICE, "short"), NEW_TWICE | {"password2": "typo"}])
def test_a_refused_password_does_not_spend_the_link(client, ana, typed):
    link = reset_link(ana)
    assert client.post(link, typed).context["form"].errors
    assert "Password changed" in text_of(client.post(link, NEW_TWICE, follow=True))


def test_a_link_does_not_confirm_the_address_that_has_its_id_after_a_restore(ana, ben):
    link = confirmation_link(ana)
    EmailAddress.objects.update(user=ben, email="stranger@example.org")
    assert "has expired" in text_of(browser().post(link, follow=True))
    assert not EmailAddress.objects.get().verified
