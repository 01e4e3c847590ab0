from functools import partial
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.core.validators import MaxLengthValidator
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from . import logins, mail
from .confirmation_keys import confirmation_key
from .links import absolute_url
from .models import Invitation, User
from .names import clean_handle
from .slow_work import release_connection

INVITATION_KEY = "invitation"
EMAIL_LENGTH = 254
# The page that follows already says these, or `mail.tell` does.
_UNWANTED_MESSAGES = ("logged_in.txt", "logged_out.txt", "email_confirmed.txt", "email_confirmation_sent.txt")


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "duplicate_email": _("Your account already has this address."),
        "enter_current_password": _("That is not your password."),
        "username_password_mismatch": _(
            "That name, address or password is not correct. An address works only once it is confirmed. "
            "After many failed tries, wait five minutes."
        ),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return not settings.SIGNUP_BY_INVITATION or _invitation(request).exists()

    def new_user(self, request: HttpRequest) -> User:
        """A guest who signs up stays the same user, and so keeps their games."""
        return _guest(request) or User()

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        user.is_guest = False
        user.display_name = form.cleaned_data["display_name"] or form.cleaned_data["username"]
        release_connection()
        super().save_user(request, user, form, commit=False)  # hashing is too slow to do under a lock
        with transaction.atomic():
            if settings.SIGNUP_BY_INVITATION and not _invitation(request).update(
                uses_left=F("uses_left") - 1
            ):
                raise ImmediateHttpResponse(redirect("account_signup"))  # its last use has just gone
            user.save()
        request.session.pop(INVITATION_KEY, None)
        return user

    def set_password(self, user: User, password: str) -> None:
        """Someone who guessed at their old password can use the new one at once."""
        super().set_password(user, password)
        logins.forget_failures(self.request, user)

    def authenticate(self, request: HttpRequest, **credentials: str) -> User | None:
        return logins.authenticate(request, credentials["username"], credentials["password"])

    def clean_username(self, username: str, shallow: bool = False) -> str:
        return clean_handle(username, owner=_guest(self.request))

    def clean_email(self, email: str) -> str:
        """The forms allow a longer address than the database does."""
        MaxLengthValidator(EMAIL_LENGTH)(email.lower())
        return email

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        key = confirmation_key(emailconfirmation.email_address)
        return absolute_url(request, reverse("account_confirm_email", args=[key]))

    def get_reset_password_from_key_url(self, key: str) -> str:
        return absolute_url(self.request, reverse("account_reset_password_from_key", args=key.split("-", 1)))

    def render_mail(self, *args: Any, **kwargs: Any) -> Any:
        """Sending comes next."""
        message = super().render_mail(*args, **kwargs)
        release_connection()
        return message

    def send_confirmation_mail(self, request: HttpRequest, emailconfirmation: Any, signup: bool) -> None:
        address = emailconfirmation.email_address
        send = partial(super().send_confirmation_mail, request, emailconfirmation, signup)
        mail.tell(request, mail.deliver_confirmation(request, address, send), address.email)

    def send_password_reset_mail(self, user: User, email: str, context: dict[str, Any]) -> None:
        """Only the owner hears of a failure, which would show anyone else that the address has an account."""
        send = self.render_mail("account/email/password_reset_key", email, context).send
        if user != self.request.user:
            mail.postman.submit(mail.deliver, send)
        elif (outcome := mail.deliver(send)) is not mail.Outcome.SENT:
            mail.tell(self.request, outcome, email)
            raise ImmediateHttpResponse(redirect("account_reset_password"))

    def add_message(
        self, request: HttpRequest, level: int, template: str = "", *args: Any, **kw: Any
    ) -> None:
        if not template.endswith(_UNWANTED_MESSAGES):
            super().add_message(request, level, template, *args, **kw)


def _guest(request: HttpRequest) -> User | None:
    if request.user.is_authenticated and request.user.is_guest:
        return User.objects.get(pk=request.user.pk)
    return None


def _invitation(request: HttpRequest) -> QuerySet[Invitation]:
    return Invitation.objects.filter(token=request.session.get(INVITATION_KEY, ""), uses_left__gt=0)
