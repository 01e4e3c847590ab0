"""What people are told about their mail, against a real SMTP server on loopback."""

import asyncio
import email
import email.policy
import threading

import pytest
from aiosmtpd.controller import Controller
from allauth.account.models import EmailAddress
from django.contrib.auth import get_user
from django.db import connection
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext

from tests.accounts.test_password_reset import ask_for_reset, path_in
from tests.accounts.test_signing_in import sign_up
from tests.support.cast import browser, text_of
from tests.support.servers import free_port, wait_until

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("wait")]
ADDRESS = "family@example.org"
SENT = f"has gone to {ADDRESS}"
FAULTS = {
    "refuses the recipient": f"the mail server refused the address {ADDRESS}",
    "defers the recipient": "cannot send mail at the moment",
    "refuses the message": "cannot send mail at the moment",
    "is down": "cannot send mail at the moment",
}


class MailServer:
    def __init__(self, settings):
        self.settings, self.received = settings, []
        self.controller = Controller(self, hostname="127.0.0.1", port=free_port())
        self.may_answer = threading.Event()
        self.may_answer.set()
        self.behave("accepts")

    def behave(self, how):
        self.how = how
        self.settings.EMAIL_PORT = free_port() if how == "is down" else self.controller.port

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        refusals = {"refuses the recipient": "550 No such user", "defers the recipient": "451 Try later"}
        if self.how in refusals:
            return refusals[self.how]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        await asyncio.to_thread(self.may_answer.wait, 20)
        if self.how == "refuses the message":
            return "554 Looks like spam"
        self.received.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def smtp(settings, with_mail):
    settings.EMAIL_BACKEND, settings.EMAIL_HOST = "django.core.mail.backends.smtp.EmailBackend", "127.0.0.1"
    server = MailServer(settings)
    server.controller.start()
    yield server
    server.controller.stop()


def sign_up_with_address(client, name):
    return text_of(client.get(sign_up(client, name, email=ADDRESS).url))


def press(client, button):
    return text_of(client.post("/accounts/email/", {"email": ADDRESS, f"action_{button}": ""}, follow=True))


def test_two_accounts_on_one_address_each_get_their_own_link_at_once(smtp):
    for name in ("Ana", "Ben"):
        assert SENT in sign_up_with_address(browser(), name)
    assert [message["To"] for message in smtp.received] == [ADDRESS, ADDRESS]
    for message in smtp.received:
        browser().post(path_in(message.get_content()))
    assert {address.user.username for address in EmailAddress.objects.filter(verified=True)} == {"Ana", "Ben"}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failure_is_told_and_can_be_tried_again_at_once(smtp, client, ben, fault):
    smtp.behave(fault)
    for page in (sign_up_with_address(client, "Ana"), press(client, "send"), press(browser(ben), "add")):
        assert FAULTS[fault] in page
        assert "has gone" not in page
    assert (get_user(client).username, smtp.received) == ("Ana", [])
    smtp.behave("accepts")
    assert SENT in press(client, "send")
    assert len(smtp.received) == 1


def test_asking_again_too_soon_says_that_nothing_new_was_sent(smtp, client, wait):
    sign_up_with_address(client, "Ana")
    page = press(client, "send")
    assert ("No new link was sent" in page, SENT in page, len(smtp.received)) == (True, False, 1)
    wait(181)
    assert SENT in press(client, "send")
    assert len(smtp.received) == 2


def test_an_address_removed_and_given_again_gets_a_link_that_works(smtp, client):
    sign_up_with_address(client, "Ana")
    press(client, "remove")
    assert SENT in press(client, "add")
    client.post(path_in(smtp.received[-1].get_content()))
    assert "is already confirmed" in press(client, "send")
    assert len(smtp.received) == 2


def test_many_accounts_cannot_flood_one_address(smtp):
    pages = [sign_up_with_address(browser(), f"Élève {number}") for number in range(21)]
    assert [SENT in page for page in pages] == [True] * 20 + [False]
    assert "too many have been requested" in pages[-1]
    assert len(smtp.received) == 20


def test_a_site_without_mail_does_not_claim_to_send_any(ana):
    page = press(browser(ana), "add")
    assert "No link was sent" in page
    assert "has gone" not in page


@pytest.mark.parametrize("behaviour", ["accepts", *FAULTS])
def test_the_reset_form_answers_the_same_for_every_address_but_ones_own(smtp, ana, ben, behaviour):
    EmailAddress.objects.create(user=ana, email=ADDRESS, verified=True)
    smtp.behave(behaviour)
    assert ask_for_reset(ADDRESS) == ask_for_reset("nobody@example.org")
    assert ask_for_reset(ADDRESS, ben) == ask_for_reset("nobody@example.org", ben)
    own = ask_for_reset(ADDRESS, ana)
    if behaviour == "accepts":
        assert ("on its way" in own, len(smtp.received)) == (True, 3)
    else:
        assert (FAULTS[behaviour] in own, "on its way" in own) == (True, False)


def test_the_reset_form_does_no_more_for_a_known_address_until_it_has_answered(smtp, ana, client):
    def queries_before_the_answer(address):
        request = RequestFactory().post("/accounts/password/reset/", {"email": address})
        request._dont_enforce_csrf_checks = True
        with CaptureQueriesContext(connection) as queries:
            assert client.handler.get_response(request).status_code == 302
        return len(queries)

    EmailAddress.objects.create(user=ana, email=ADDRESS, verified=True)
    smtp.may_answer.clear()
    client.post("/accounts/password/reset/", {"email": ADDRESS}, headers={"Accept-Language": "fr"})
    assert smtp.received == []
    smtp.may_answer.set()
    [message] = wait_until(lambda: smtp.received, "the mail", patience=5)
    assert "mot de passe" in message.get_content()
    assert queries_before_the_answer(ADDRESS) == queries_before_the_answer("nobody@example.org")
