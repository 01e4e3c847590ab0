"""Sends the site's mail, and tells a logged-in person what really became of theirs."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import Enum, auto
from smtplib import SMTPRecipientsRefused

from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

logger = logging.getLogger(__name__)
# Sends the mail that nobody waits for, so that a slow mail server holds up no request.
postman = ThreadPoolExecutor(max_workers=1, thread_name_prefix="mail")


class Outcome(Enum):
    SENT = auto()
    ALREADY_CONFIRMED = auto()
    JUST_SENT = auto()
    TOO_MANY = auto()
    REFUSED = auto()
    SERVER_TROUBLE = auto()
    NO_MAIL = auto()


_SENTENCES = {
    Outcome.SENT: _("A link to confirm your address has gone to %(email)s. It may land in your junk folder."),
    Outcome.ALREADY_CONFIRMED: _("%(email)s is already confirmed."),
    Outcome.JUST_SENT: _(
        "No new link was sent, since one went to %(email)s less than three minutes ago. "
        "Look in your junk folder, or ask again in a few minutes."
    ),
    Outcome.TOO_MANY: _(
        "No link was sent: too many have been requested for %(email)s. "
        "Ask again in an hour, from your account’s page."
    ),
    Outcome.REFUSED: _(
        "No link was sent: the mail server refused the address %(email)s. "
        "Check its spelling, or give another one, from your account’s page."
    ),
    Outcome.SERVER_TROUBLE: _(
        "No link was sent to %(email)s: the site cannot send mail at the moment. "
        "Your account works without it. Ask for the link again later."
    ),
    Outcome.NO_MAIL: _("No link was sent: this site sends no email."),
}


def deliver(send: Callable[[], None]) -> Outcome:
    """Logs a failure instead of raising it: a mail server that is down must not undo a sign-up."""
    try:
        send()
    except (OSError, ValueError) as error:  # ValueError is for an address that cannot be encoded
        logger.error("Could not send mail: %s", error)
        return Outcome.REFUSED if _is_the_address_at_fault(error) else Outcome.SERVER_TROUBLE
    return Outcome.SENT


def deliver_confirmation(request: HttpRequest, address: EmailAddress, send: Callable[[], None]) -> Outcome:
    """Each account waits between its own links, so a second account on the same address gets one at once."""
    if not settings.MAIL_CONFIGURED:
        return Outcome.NO_MAIL
    if address.verified:
        return Outcome.ALREADY_CONFIRMED
    if not ratelimit.consume(request, action="confirmation_sent", key=str(address.pk), dry_run=True):
        return Outcome.JUST_SENT
    if not ratelimit.consume(request, action="confirmation_requested", key=address.email.lower()):
        return Outcome.TOO_MANY
    outcome = deliver(send)
    if outcome is Outcome.SENT:  # the wait starts only now, so that a failure can be tried again
        ratelimit.consume(request, action="confirmation_sent", key=str(address.pk))
    return outcome


def tell(request: HttpRequest, outcome: Outcome, email: str) -> None:
    is_fine = outcome in (Outcome.SENT, Outcome.ALREADY_CONFIRMED, Outcome.JUST_SENT)
    level = messages.INFO if is_fine else messages.ERROR
    messages.add_message(request, level, _SENTENCES[outcome] % {"email": email})


def _is_the_address_at_fault(error: Exception) -> bool:
    if isinstance(error, SMTPRecipientsRefused):
        return all(code >= 500 for code, _reason in error.recipients.values())  # lower codes mean "try later"
    return not isinstance(error, OSError)
