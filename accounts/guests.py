"""Guests, and two ways in which a browser that has no session gets its guest back."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login, user_logged_out
from django.core.cache import cache
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponseBase
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from .models import User
from .names import guest_handle, random_number

NEW_GUEST_REMEMBERED = 600  # seconds
SET_ASIDE_COOKIE = "guest_set_aside"


def log_in_as_guest(request: HttpRequest, name: str = "") -> User:
    """Make a user who has no password, and is known by this browser's session alone."""
    name = name or f"{_('Guest')} {random_number(digits=4)}"
    guest = User.objects.create_user(guest_handle(), display_name=name, is_guest=True)
    if key := _new_guest_key(request):
        cache.set(key, guest.pk, NEW_GUEST_REMEMBERED)
    login(request, guest)
    return guest


def set_aside(guest: User, response: HttpResponseBase) -> None:
    """Have the browser keep its guest while someone else is logged in, however that login ends."""
    response.set_signed_cookie(
        SET_ASIDE_COOKIE,
        str(guest.pk),
        max_age=settings.SESSION_COOKIE_AGE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


class ReturningGuestMiddleware(MiddlewareMixin):
    """Logs a browser back in as the guest that it set aside, or that it has just made.

    The answer that carries a new guest's session can be lost. Without this, the next form would make a second
    guest, while the first kept their seat. It must be listed after the CSRF check.
    """

    def process_view(self, request: HttpRequest, *view: Any) -> None:
        has_set_aside = SET_ASIDE_COOKIE in request.COOKIES
        if not (has_set_aside or request.method == "POST") or request.user.is_authenticated:
            return
        if has_set_aside:
            guest_id = request.get_signed_cookie(SET_ASIDE_COOKIE, None, max_age=settings.SESSION_COOKIE_AGE)
            request.META["guest_came_back"] = True
        else:
            guest_id = cache.get(key) if (key := _new_guest_key(request)) else None
        if guest_id and (guest := User.objects.filter(pk=guest_id, is_guest=True, is_active=True).first()):
            login(request, guest)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if "guest_came_back" in request.META and SET_ASIDE_COOKIE not in response.cookies:
            response.delete_cookie(SET_ASIDE_COOKIE, samesite="Lax")
        return response


@receiver(user_logged_out)
def _forget_new_guest(request: HttpRequest, **kwargs: Any) -> None:
    if key := _new_guest_key(request):
        cache.delete(key)


def _new_guest_key(request: HttpRequest) -> str | None:
    browser = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
    return browser and "new-guest:" + salted_hmac("new guest", browser, algorithm="sha256").hexdigest()
