"""Guests, and how a browser that has lost its session gets its guest back."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login, user_logged_out
from django.core.cache import cache
from django.db.models import QuerySet
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from .models import User
from .models.looks import default_look
from .names import guest_handle, random_number

NEW_GUEST_REMEMBERED = 600  # seconds
SET_ASIDE_COOKIE = "guest_set_aside"  # all that holds a guest whom release 1.1.0 set aside


def log_in_as_guest(request: HttpRequest, name: str = "") -> User:
    """Make a user who has no password, and is known by this browser's session alone."""
    name = name or f"{_('Guest')} {random_number(digits=4)}"
    guest = new_guest(name)
    if key := _new_guest_key(request):
        cache.set(key, guest.username, NEW_GUEST_REMEMBERED)
    login(request, guest)
    return guest


def new_guest(name: str) -> User:
    return User.objects.create_user(guest_handle(), display_name=name, is_guest=True)


def guest_like(person: User) -> User:
    """A new guest with their name, their preferences, and the avatar by which the family knows them."""
    chosen = {field: getattr(person, field) for field in ("display_name", *User.PREFERENCES)}
    avatar, colour = default_look(person.pk)
    chosen |= {"avatar": person.avatar or avatar, "colour": person.colour or colour}
    return User.objects.create_user(guest_handle(), is_guest=True, **chosen)


class ReturningGuestMiddleware(MiddlewareMixin):
    """Logs a browser back in as the guest that it has just made, or that it set aside.

    The answer that carries a new guest's session can be lost. Without this, the next form would make a second
    guest, while the first kept their seat. It must be listed after the CSRF check.
    """

    def process_view(self, request: HttpRequest, *view: Any) -> None:
        if request.user.is_authenticated:
            return
        if guest := _guest_set_aside(request):
            request.META["guest_came_back"] = True
        elif request.method == "POST" and (key := _new_guest_key(request)) and (handle := cache.get(key)):
            guest = _guests().filter(username=handle).first()
        if guest:
            login(request, guest)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if "guest_came_back" in request.META:
            response.delete_cookie(SET_ASIDE_COOKIE, samesite="Lax")
        return response


def _guest_set_aside(request: HttpRequest) -> User | None:
    """The cookie holds only an id. A guest who joined after it was signed got that id after a restore."""
    guest_id = request.get_signed_cookie(SET_ASIDE_COOKIE, None)
    if not (guest_id and (guest := _guests().filter(pk=guest_id).first())):
        return None
    is_older = request.get_signed_cookie(SET_ASIDE_COOKIE, None, max_age=timezone.now() - guest.date_joined)
    return guest if is_older else None


def _guests() -> QuerySet[User]:
    return User.objects.filter(is_guest=True, is_active=True)


@receiver(user_logged_out)
def _forget_new_guest(request: HttpRequest, **kwargs: Any) -> None:
    if key := _new_guest_key(request):
        cache.delete(key)


def _new_guest_key(request: HttpRequest) -> str | None:
    browser = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
    return browser and "new-guest:" + salted_hmac("new guest", browser, algorithm="sha256").hexdigest()
