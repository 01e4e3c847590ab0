"""Limits on a request's size and on how long it may take to arrive, which Daphne lacks."""
# ruff: noqa: N802, N815 - these names are Twisted's
# mypy: allow-untyped-calls

from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.http import HttpRequest, parse_cookie
from django.utils import translation
from django.utils.translation import gettext as _
from twisted.web.http import HTTPChannel

from crazy8site.patches import is_reading_a_body

ARRIVAL_SECONDS = 20  # from a request's first byte to its last
IDLE_SECONDS = 40  # to read an answer and begin the next request; longer than the Caddyfile's keepalive
LINGER_SECONDS = 2  # after a refusal: closing on a client that is still sending would destroy the answer


class BoundedChannel(HTTPChannel):
    """One HTTP connection. No time is counted while the site works on a request, nor on a WebSocket."""

    abortTimeout = 2  # how long a client that has timed out may go on not reading
    _is_idle = _is_refused = False

    def connectionMade(self) -> None:
        super().connectionMade()
        self._await_a_request()

    def setTimeout(self, period: float | None) -> Any:
        """Twisted searches all its timers to bring one forward. Cancelling it for a new one costs nothing."""
        previous = super().setTimeout(None)
        super().setTimeout(period)
        return previous

    def resetTimeout(self) -> None:
        """Twisted calls this whenever data comes. Only the first counts, or a trickle would last for ever."""
        if self._is_idle:
            self._is_idle = False
            self.setTimeout(ARRIVAL_SECONDS)

    def allHeadersReceived(self) -> None:
        if not self._refuses(self.length or 0):  # chunks declare no length
            super().allHeadersReceived()

    def rawDataReceived(self, data: bytes) -> None:
        if not self._is_refused:
            super().rawDataReceived(data)
            if is_reading_a_body(self):
                self._refuses(self.requests[-1].content.tell())

    def allContentReceived(self) -> None:
        if not self._refuses(self.requests[-1].content.tell()):
            self._is_idle = False
            self.setTimeout(None)
            super().allContentReceived()
            if self.requests and self.requests[-1].transport is None:  # it has become a WebSocket
                self.requests.clear()  # each refers to the other, which only a full collection would free

    def requestDone(self, request: Any) -> None:
        self._await_a_request()
        super().requestDone(request)

    def _await_a_request(self) -> None:
        self._is_idle = True
        self.setTimeout(IDLE_SECONDS)

    def _refuses(self, size: int) -> bool:
        """Answer 413 if a body of this size is too large. Whatever the client sends next is thrown away."""
        if size > settings.DATA_UPLOAD_MAX_MEMORY_SIZE and not self._is_refused:
            self._is_idle, self._is_refused = False, True
            status, text = HTTPStatus.REQUEST_ENTITY_TOO_LARGE, _too_large(self.requests[-1]).encode()
            headers = [
                (b"Content-Type", b"text/plain; charset=utf-8"),
                (b"Content-Length", b"%d" % len(text)),
                (b"Connection", b"close"),
            ]
            self.writeHeaders(b"HTTP/1.1", b"%d" % status, status.phrase.encode(), headers)
            self.write(text)
            self.setTimeout(LINGER_SECONDS)
        return self._is_refused


def _too_large(received: Any) -> str:
    request = HttpRequest()
    request.COOKIES = parse_cookie((received.getHeader(b"Cookie") or b"").decode("latin-1"))
    request.META["HTTP_ACCEPT_LANGUAGE"] = (received.getHeader(b"Accept-Language") or b"").decode("latin-1")
    with translation.override(translation.get_language_from_request(request)):
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 1000
        return _("This request is too large: the limit is %(limit)d kB.") % {"limit": limit}
