from collections.abc import Callable
from http import HTTPStatus
from pathlib import PurePosixPath
from typing import TypeAlias

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import is_valid_path
from django.utils.encoding import escape_uri_path
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from accounts.links import browser_origin
from accounts.requests import SiteRequest
from games.live.handshake import is_outdated

View: TypeAlias = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
INDEXED_PAGES = ("home", "rules", "privacy")


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY + _socket_policy(request))
        return response

    return middleware


def _socket_policy(request: HttpRequest) -> str:
    """Safari before 16 does not count the site's own sockets as 'self', so their origin is named."""
    try:
        origin = browser_origin(request).replace("http", "ws", 1)
    except DisallowedHost:
        return ""
    # A policy has no way to write an IPv6 address.
    return "" if "[" in origin else f"; connect-src 'self' {origin}"


def keep_out_of_search_engines(get_response: View) -> View:
    """Most pages name people, so only those that describe the site may be indexed."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if not (request.resolver_match and request.resolver_match.view_name in INDEXED_PAGES):
            response.headers["X-Robots-Tag"] = "noindex, nofollow"
        return response

    return middleware


def reload_outdated_pages(get_response: View) -> Callable[[SiteRequest], HttpResponse]:
    def middleware(request: SiteRequest) -> HttpResponse:
        if request.htmx and is_outdated(request.headers.get("X-Page-Version")):
            return HttpResponseClientRefresh()
        return get_response(request)

    return middleware


def refuse_unreadable_requests(get_response: View) -> View:
    """Stops oversized bodies, and NUL characters, which PostgreSQL cannot even be asked about."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length, limit = request.headers.get("Content-Length", ""), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if length.isdecimal() and int(length) > limit:
            text = _("This request is too large: the limit is %(limit)d kB.") % {"limit": limit // 1000}
            return HttpResponse(text, status=413, content_type="text/plain; charset=utf-8")
        if "%00" in request.get_full_path():
            text = _("This address holds a character that is not allowed.")
            return HttpResponse(text, status=400, content_type="text/plain; charset=utf-8")
        return get_response(request)

    return middleware


def leave_form_addresses(get_response: View) -> View:
    """Sends someone who opens an address that only takes forms to the nearest page above it.

    A refused form leaves the browser at such an address, which Back, a restored tab or a change of language
    then asks for with GET.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code != HTTPStatus.METHOD_NOT_ALLOWED or request.method not in ("GET", "HEAD"):
            return response
        above = (f"{parent.as_posix().rstrip('/')}/" for parent in PurePosixPath(request.path).parents)
        return HttpResponseRedirect(escape_uri_path(next(filter(is_valid_path, above))))

    return middleware
