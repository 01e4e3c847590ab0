import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from accounts.mail import postman
from tests.accounts.test_signing_in import log_in, sign_up
from tests.support.cast import browser, text_of

pytestmark = pytest.mark.django_db
NEW = "something memorable"


def path_in(text):
    return re.search(r"https?://[^/\s]+(/accounts/\S+)", text)[1]


def ask_for_reset(address, user=None):
    """Returns the answer, once any mail has left."""
    page = browser(user).post("/accounts/password/reset/", {"email": address}, follow=True)
    postman.submit(lambda: None).result()
    return text_of(page)


def choose_password(path):
    return text_of(browser().post(path, {"password1": NEW, "password2": NEW}, follow=True))


def confirm(client, mail):
    assert "Confirm" in text_of(client.get(path_in(mail.body)))
    client.post(path_in(mail.body))


def test_a_link_goes_only_to_a_confirmed_address_and_works_once(client, with_mail, mailoutbox):
    sign_up(client, "Ana", email="Ana@example.org")
    unconfirmed = ask_for_reset("ana@example.org")
    [confirmation] = mailoutbox
    confirm(client, confirmation)
    assert ask_for_reset("ANA@example.org") == ask_for_reset("nobody@example.org") == unconfirmed
    [_, reset] = mailoutbox
    assert reset.to == ["ana@example.org"]
    assert "Password changed" in choose_password(path_in(reset.body))
    assert log_in(browser(), "Ana", NEW).url == "/"
    assert "This link no longer works" in text_of(browser().get(path_in(reset.body)))


def test_a_family_can_share_an_address(with_mail, mailoutbox):
    for name in ("Ana", "Ben"):
        sign_up(client := browser(), name, email="family@example.org")
        confirm(client, mailoutbox.pop())
    ask_for_reset("family@example.org")
    assert sorted(re.search(r"password for (\w+)", mail.body)[1] for mail in mailoutbox) == ["Ana", "Ben"]


def test_an_address_can_be_added_later_and_removed(ana, with_mail, mailoutbox):
    client, address = browser(ana), {"email": "ana@example.org"}
    assert "Not confirmed" in text_of(
        client.post("/accounts/email/", address | {"action_add": ""}, follow=True)
    )
    confirm(client, mailoutbox.pop())
    assert "ana@example.org Confirmed" in text_of(client.get("/accounts/email/"))
    client.post("/accounts/email/", address | {"action_remove": ""})
    ask_for_reset("ana@example.org")
    ana.refresh_from_db()
    assert (ana.email, mailoutbox) == ("", [])


def test_without_mail_the_page_says_whom_to_ask(client, settings):
    settings.CONTACT = "owner@example.org"
    page = text_of(client.get("/accounts/password/reset/"))
    assert "This site sends no email" in page
    assert "owner@example.org" in page


def test_the_owner_can_make_a_link_for_someone_who_has_locked_themselves_out(cleo):
    for _ in range(8):
        log_in(browser(), "Cléo", "was it this?")
    call_command("resetlink", "cleo", stdout=(printed := StringIO()))
    assert "Password changed" in choose_password(path_in(printed.getvalue()))
    assert log_in(browser(), "Cléo", NEW).url == "/"


@pytest.mark.parametrize(("name", "why"), [("Nobody", "Nobody is called"), ("Guest", "is a guest")])
def test_resetlink_explains_a_refusal(guest, name, why):
    with pytest.raises(CommandError, match=why):
        call_command("resetlink", name)
