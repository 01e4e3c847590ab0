"""Tells the host when a request shows that the proxy and the settings disagree.

The refusals are plain text, since the style sheets would be refused too.
"""

import logging
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import TypeAlias

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.decorators import async_only_middleware
from django.utils.translation import gettext as _

from .logs import warn_seldom

View: TypeAlias = Callable[[HttpRequest], Awaitable[HttpResponse]]

# Set by the redirect to HTTPS. A browser sends it only over HTTPS, whatever the proxy then claims.
REDIRECTED_COOKIE, REDIRECTED_SECONDS = "sent_to_https", 10

logger = logging.getLogger(__name__)


@async_only_middleware
def check_proxy_headers(get_response: View) -> View:
    """It must be listed before SecurityMiddleware, which redirects to HTTPS."""

    async def middleware(request: HttpRequest) -> HttpResponse:
        if refusal := _refuse_unknown_host(request) or _refuse_endless_redirect(request):
            return refusal
        _check_forwarded_for(request)
        if "HTTP_SEC_WEBSOCKET_KEY" in request.META:
            warn_seldom(
                logger, "The proxy does not pass the Upgrade header, so pages have no socket, and poll"
            )
        response = await get_response(request)
        if _is_sent_to_https(request):
            response.set_cookie(REDIRECTED_COOKIE, "1", REDIRECTED_SECONDS, secure=True, httponly=True)
        return response

    return middleware


def _refuse_unknown_host(request: HttpRequest) -> HttpResponse | None:
    try:
        request.get_host()
    except DisallowedHost:
        warn_seldom(
            logger,
            "A request for %.100r was refused, since the site answers only to %s. If players open that name, "
            "set CRAZY8_URL to it. If it is the proxy's name for this server, have it pass the Host header",
            request.META.get("HTTP_HOST", ""),
            ", ".join(settings.ALLOWED_HOSTS),
        )
        with translation.override(translation.get_language_from_request(request)):
            text = _(
                "This site does not answer to the name in this request. If the address is right, tell its "
                "host to check CRAZY8_URL, and that the proxy passes the Host header."
            )
        return _plain(text)
    return None


def _refuse_endless_redirect(request: HttpRequest) -> HttpResponse | None:
    scheme = request.META.get("HTTP_X_FORWARDED_PROTO")
    if not _is_sent_to_https(request) or (scheme and REDIRECTED_COOKIE not in request.COOKIES):
        return None
    warn_seldom(
        logger,
        "CRAZY8_URL starts with https, so the proxy must send X-Forwarded-Proto: https, but it sent %.100s",
        repr(scheme) if scheme else "none",
    )
    with translation.override(translation.get_language_from_request(request)):
        text = _(
            "This site cannot tell that your connection is secure. If you opened %(url)s, tell its host to "
            "check that the proxy sets X-Forwarded-Proto."
        )
    return _plain(text % {"url": settings.SITE_URL})


def _check_forwarded_for(request: HttpRequest) -> None:
    forwarded, proxies = request.META.get("HTTP_X_FORWARDED_FOR"), settings.ALLAUTH_TRUSTED_PROXY_COUNT
    hops = forwarded.split(",") if forwarded else []
    if hops and not proxies:
        warn_seldom(
            logger,
            "A request has X-Forwarded-For, but CRAZY8_PROXY_COUNT is 0. If a proxy is in front, "
            "its players all share one rate limit",
        )
    elif proxies and not hops:
        warn_seldom(logger, "The proxy sends no X-Forwarded-For, so its players all share one rate limit")
    elif len(hops) < proxies:
        warn_seldom(
            logger,
            "CRAZY8_PROXY_COUNT is %d, but X-Forwarded-For lists only %d. Rate limits go by the first",
            proxies,
            len(hops),
        )
        request.META["HTTP_X_FORWARDED_FOR"] = ",".join(hops[:1] * proxies)  # allauth would raise an error


def _is_sent_to_https(request: HttpRequest) -> bool:
    return settings.SECURE_SSL_REDIRECT and not request.is_secure()


def _plain(text: str) -> HttpResponse:
    return HttpResponse(text, status=HTTPStatus.BAD_REQUEST, content_type="text/plain; charset=utf-8")
