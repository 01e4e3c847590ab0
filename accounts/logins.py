"""Finds the account that a name or a confirmed email address, with a password, belongs to.

Failures are counted twice. The count for what was typed is the same whether or not an account exists, so
its refusal can be explained. The count for each account adds up the guesses by name and by address. Its
refusal looks like a wrong password: otherwise it would show which address goes with which name.
"""

from contextlib import suppress

from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from crazy8site.patches import count_attempt, forget_attempts

from .models import User
from .slow_work import release_connection
from .text import fold, tidy

# Checking a password is slow. A failure with an address always checks the fewest, so that its duration
# does not show whether a family uses that address, and never more than the most.
FEWEST_CHECKS, MOST_CHECKS = 4, 12


def authenticate(request: HttpRequest, typed: str, password: str) -> User | None:
    """None when nothing fits. Raises ValidationError after too many failures, or if several accounts fit."""
    # Counted in advance, so that simultaneous guesses cannot pass the limit.
    attempt = count_attempt(request, "login_failed", _typed_key(typed))
    if not attempt:
        raise ValidationError(_("Too many failed login attempts. Wait five minutes, then try again."))
    accounts = _accounts_for(typed)
    counted = {
        account: count_attempt(request, "account_login_failed", str(account.pk)) for account in accounts
    }
    release_connection()
    fitting = [account for account in accounts if account.check_password(password) and account.is_active]
    if not fitting or not all(counted[account] for account in fitting):
        for _check in range(len(accounts), FEWEST_CHECKS if "@" in typed else 1):
            make_password(password)
        return None

    for take_back in filter(None, [attempt, *counted.values()]):
        take_back()
    if len(fitting) > 1:
        message = _("Several accounts have this address and password: %(names)s. Log in with your name.")
        raise ValidationError(message % {"names": ", ".join(sorted(user.username for user in fitting))})
    return fitting[0]


def forget_failures(request: HttpRequest, user: User) -> None:
    addresses = user.emailaddress_set.filter(verified=True).values_list("email", flat=True)  # type: ignore[attr-defined]
    for typed in (user.username, *addresses):
        forget_attempts(request, "login_failed", _typed_key(typed))
    forget_attempts(request, "account_login_failed", str(user.pk))


def accounts_confirmed_at(address: str) -> list[User]:
    """Most recently seen first. Anyone can type any address at sign-up, so only a confirmed one counts."""
    confirmed = User.objects.filter(emailaddress__email=address.lower(), emailaddress__verified=True)
    return list(confirmed.filter(is_active=True).order_by("-last_seen"))


def _accounts_for(typed: str) -> list[User]:
    accounts = accounts_confirmed_at(_without_spaces(typed))[:MOST_CHECKS] if "@" in typed else []
    with suppress(User.DoesNotExist):
        accounts.append(User.objects.get_by_natural_key(typed))
    return list(dict.fromkeys(accounts))


def _typed_key(typed: str) -> str:
    """The same for every spelling of one name or address."""
    return fold(_without_spaces(typed) if "@" in typed else typed)


def _without_spaces(address: str) -> str:
    """A phone's keyboard adds a space after a full stop."""
    return tidy(address).replace(" ", "")
