from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.middleware.csrf import CSRF_SECRET_LENGTH


def keep_csrf_secret(request: HttpRequest, **kwargs: Any) -> None:
    """Undo Django's change of the CSRF secret at login, so that pages from before it still work.

    Becoming a guest is a login, and Back then shows a page from before it. The change guards against someone
    who knew the old secret, whom the check of the Origin header and SameSite cookies also stop.
    """
    secret = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
    if len(secret) == CSRF_SECRET_LENGTH and secret.isascii() and secret.isalnum():
        request.META["CSRF_COOKIE"] = secret
