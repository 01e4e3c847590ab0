"""Makes every form act once, however often it is sent, with no help from scripts.

A double tap sends a form twice, and the browser reads only the second answer. So that answer must be the same
as the first, cookies included, or a new guest's session would be lost and a second guest made.

Each page holds a differently masked CSRF token. A request with the same token and fields, from the same
browser, is therefore the same form sent again. The first one claims it in the cache, which processes share
through Redis. The others wait for its answer. Only a redirect is given again: anything else, such as a page
of errors or a download, has changed nothing, and is simply made again.
"""

import secrets
import time
from collections.abc import Callable
from http import HTTPStatus
from http.cookies import SimpleCookie
from typing import NamedTuple, TypeAlias

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import salted_hmac

from accounts.requests import SiteRequest

View: TypeAlias = Callable[[HttpRequest], HttpResponse]

# All in seconds.
SAME_TAP_WITHIN = 30  # later, the same form is meant again, unless its first answer never arrived
ANSWER_KEPT = 600
CLAIM_KEPT = 30  # in case the process that claimed the form has died
LOOK_EVERY = 0.05
_IN_PROGRESS = "in progress"


class Answer(NamedTuple):
    location: str
    cookies: SimpleCookie
    given_at: float
    session_before: str | None  # the session cookie that the form was sent with


def answer_repeats_alike(get_response: View) -> Callable[[SiteRequest], HttpResponse]:
    """It must be listed before the middleware that sets cookies."""

    def middleware(request: SiteRequest) -> HttpResponse:
        if request.method != "POST" or not (browser := request.COOKIES.get(settings.CSRF_COOKIE_NAME)):
            return get_response(request)
        key = _key(browser, request.get_full_path(), sorted(request.POST.lists()))
        _forget_earlier_form(browser, key)
        if "csrfmiddlewaretoken" not in request.POST or request.htmx:
            return get_response(request)
        # Only the latest tap waits, since each takes a thread and the browser has dropped the earlier ones.
        latest_tap, this_tap = f"{key}:latest", secrets.token_hex(8)
        is_waiting = False
        while not cache.add(key, _IN_PROGRESS, CLAIM_KEPT):
            if not isinstance(answer := cache.get(key), Answer):
                if not is_waiting:
                    is_waiting = True
                    cache.set(latest_tap, this_tap, CLAIM_KEPT)
                elif cache.get(latest_tap, this_tap) != this_tap:
                    return HttpResponse(status=HTTPStatus.NO_CONTENT)  # a browser stays where it is
                time.sleep(LOOK_EVERY)
            elif repeated := _repeat(answer, request):
                return repeated
            else:
                cache.delete(key)
        response = get_response(request)
        if response.status_code == HttpResponseRedirect.status_code:
            answer = Answer(response["Location"], response.cookies, time.time(), _session_of(request))
            cache.set(key, answer, ANSWER_KEPT)
        else:
            cache.delete(key)
        return response

    return middleware


def _repeat(answer: Answer, request: HttpRequest) -> HttpResponse | None:
    """The earlier answer again, or None if this request is a new one."""
    same_session = _session_of(request) == answer.session_before
    new_session = answer.cookies.get(settings.SESSION_COOKIE_NAME)
    never_arrived = same_session and new_session is not None and new_session.value != answer.session_before
    if not never_arrived and time.time() - answer.given_at > SAME_TAP_WITHIN:
        return None
    response = HttpResponseRedirect(answer.location)
    if same_session:
        response.cookies = answer.cookies
    return response


def _forget_earlier_form(browser: str, key: str) -> None:
    """After anything else, such as leaving a lobby, a browser's earlier form may be meant again."""
    latest = _key(browser)
    if (earlier := cache.get(latest)) != key:
        cache.set(latest, key, ANSWER_KEPT)
        if earlier and isinstance(cache.get(earlier), Answer):
            cache.delete(earlier)


def _session_of(request: HttpRequest) -> str | None:
    return request.COOKIES.get(settings.SESSION_COOKIE_NAME)


def _key(*parts: object) -> str:
    """Hashed with the secret key, since a form may hold a password."""
    return "form:" + salted_hmac("forms_once", ascii(parts), algorithm="sha256").hexdigest()
