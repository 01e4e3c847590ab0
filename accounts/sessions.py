"""A browser has one session in use, and keeps the keys of its others in a second cookie.

A guest is known only by their session, so a browser never throws a key away. It keeps:

- a key that this site does not know, since the host may have started it on the wrong database;
- the session of someone who has lent the device, so that it can be switched back;
- a guest's key from before they signed up, since a backup from that time may be restored.

When the session in use ends or is unknown, the latest kept one that works takes its place.
"""

import re
from contextlib import suppress
from importlib import import_module
from typing import Any

from allauth.account.signals import user_signed_up
from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY, get_user, login, user_logged_in
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.middleware import SessionMiddleware
from django.db import IntegrityError
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from .models import Device, PushSubscription, User
from .user_agents import device_name

KEPT_COOKIE = "other_sessions"
MOST_KEPT = 20
_WAS_A_GUEST = "signed up from a guest"
_KEY = re.compile("[a-z0-9]{32}")


class KeptSessionsMiddleware(SessionMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        in_use = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
        keys = list(dict.fromkeys(_KEY.findall(f"{in_use} {request.COOKIES.get(KEPT_COOKIE, '')}")))
        keys = keys[: MOST_KEPT + 1]
        working = (one for one in map(_open, keys) if _works(one, has_rivals=len(keys) > 1))
        request.session = next(working, None) or _open(None)
        request.session.modified = request.session.session_key not in (None, in_use)  # sends its cookie
        request.META[KEPT_COOKIE] = [key for key in keys if key != request.session.session_key]

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        in_use = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
        if request.META.get(_WAS_A_GUEST) and in_use != request.session.session_key:
            _kept_keys(request).append(in_use)
        kept = _kept_keys(request)[:MOST_KEPT]
        if request.session.is_empty() and in_use in kept:
            return response  # Django would delete the unknown cookie
        response = super().process_response(request, response)
        if settings.SESSION_COOKIE_NAME in response.cookies and SESSION_KEY in request.session:
            with suppress(IntegrityError):  # it has just been signed out, or its user deleted
                this_device(request)
            if in_use != request.session.session_key:  # a new password or a sign-up has changed its key
                PushSubscription.objects.filter(session_key=in_use, user=request.session[SESSION_KEY]).update(
                    session_key=request.session.session_key
                )
        if not kept and KEPT_COOKIE in request.COOKIES:
            response.delete_cookie(KEPT_COOKIE, samesite="Lax")
        elif kept and settings.SESSION_COOKIE_NAME in response.cookies:
            response.set_cookie(
                KEPT_COOKIE,
                ".".join(kept),
                max_age=settings.SESSION_COOKIE_AGE,
                secure=settings.SESSION_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response


def this_device(request: HttpRequest) -> Device:
    """Notes it among its user's devices, as happens whenever its cookie is sent: at login, then daily."""
    details = {
        "user_id": request.session[SESSION_KEY],
        "name": device_name(request),
        "used_at": timezone.now(),
    }
    return Device.objects.update_or_create(session_id=request.session.session_key, defaults=details)[0]


def person_in(session_key: str) -> User | None:
    """Who is logged in with this session, by the same checks as for a request."""
    return _person_in(_open(session_key))


def others_on_this_device(request: HttpRequest) -> dict[str, User]:
    """The people to whom this browser can switch back, by their session's key, latest first."""
    return {key: person for key in _kept_keys(request) if (person := person_in(key))}


def set_aside(request: HttpRequest) -> None:
    """Go on with an empty session. Whoever was logged in stays so, for when the browser switches back."""
    if request.user.is_authenticated and request.session.session_key:
        _kept_keys(request).insert(0, request.session.session_key)
    request.session = _open(None)


def switch_to(request: HttpRequest, person: User) -> None:
    """Log this browser in as that person, and keep whoever was using it."""
    if request.user == person:
        return
    kept = next((key for key, other in others_on_this_device(request).items() if other == person), None)
    set_aside(request)
    if kept:
        _kept_keys(request).remove(kept)
        request.session, request.user = _open(kept), person
        request.session.modified = True  # sends both cookies
    else:
        login(request, person)


def also_sign_in(request: HttpRequest, person: User) -> None:
    """Give this browser a session for someone else, to switch to later."""
    theirs = HttpRequest()
    theirs.session, theirs.META = _open(None), {"HTTP_USER_AGENT": request.headers.get("User-Agent", "")}
    login(theirs, person)
    theirs.session.save()
    _kept_keys(request).insert(0, this_device(theirs).session_id)
    request.session.modified = True


def forget(request: HttpRequest, person: User) -> None:
    """End any session of theirs that this browser has kept."""
    for key, other in others_on_this_device(request).items():
        if other == person:
            _open(key).delete()
            _kept_keys(request).remove(key)
            request.session.modified = True  # sends both cookies


@receiver(user_logged_in)
def _end_earlier_session(request: HttpRequest, user: User, **kwargs: Any) -> None:
    """Otherwise it would log them in again when they log out."""
    forget(request, user)


@receiver(user_signed_up)
def _keep_devices_signed_in(request: HttpRequest, user: User, **kwargs: Any) -> None:
    """A guest's first password would sign them out, as a change of password does."""
    request.META[_WAS_A_GUEST] = user.devices.filter(session=request.session.session_key or "").exists()
    for session in map(_open, user.devices.values_list("session", flat=True)):
        if session.get(SESSION_KEY) == str(user.pk):
            session[HASH_SESSION_KEY] = user.get_session_auth_hash()
            session.save()


def _kept_keys(request: HttpRequest) -> list[str]:
    keys: list[str] = request.META.setdefault(KEPT_COOKIE, [])
    return keys


def _open(key: str | None) -> SessionBase:
    session: SessionBase = import_module(settings.SESSION_ENGINE).SessionStore(key)
    return session


def _works(session: SessionBase, has_rivals: bool) -> bool:
    """A session is empty if it has no row, or was signed with another secret key.

    Its login may also have ended with a change of password. Django checks that later in any case, so it is
    checked here only if another session could take over.
    """
    if has_rivals and SESSION_KEY in session:
        return _person_in(session) is not None
    return bool(session.keys())


def _person_in(session: SessionBase) -> User | None:
    request = HttpRequest()
    request.session = session
    user = get_user(request)
    return user if user.is_authenticated else None
