"""Asking for a link to choose a new password. The answer never shows whether an address has an account."""

import logging
from functools import partial
from typing import Any

from allauth.core.context import request_context
from django.http import HttpRequest
from django.utils import translation

from crazy8site.patches import mail_reset_links

from .after_answer import after_answer
from .forms import ResetPasswordForm
from .models import User

logger = logging.getLogger(__name__)


class ResetRequestForm(ResetPasswordForm):
    def save(self, request: HttpRequest, **options: Any) -> str:
        """Someone who asks for their own account's link waits for it, so as to hear of a failure."""
        email: str = self.cleaned_data["email"]
        others = [user for user in self.users if user != request.user]
        after_answer(request, partial(_mail_links, request, email, others, translation.get_language()))
        mail_reset_links(request, email, [user for user in self.users if user == request.user])
        return email


def _mail_links(request: HttpRequest, email: str, users: list[User], language: str) -> None:
    try:
        with request_context(request), translation.override(language):
            mail_reset_links(request, email, users)
    except Exception:  # Django would drop it silently
        logger.exception("Could not prepare a password reset mail")
