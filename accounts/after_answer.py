"""Work that starts once the answer has gone, so that the time of the answer reveals nothing about it."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

_KEY = "crazy8.after_answer"


def after_answer(request: HttpRequest, work: Callable[[], None]) -> None:
    """It runs on the request's thread, so it should be short."""
    request.META.setdefault(_KEY, []).append(work)


class AfterAnswerMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # Django calls these after sending the response, and before it closes the database connection.
        response._resource_closers.extend(request.META.get(_KEY, ()))  # type: ignore[attr-defined]
        return response
