"""Work that starts once the answer has gone, so that the time of the answer reveals nothing about it."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from crazy8site.patches import run_after_sending

_KEY = "crazy8.after_answer"


def after_answer(request: HttpRequest, work: Callable[[], None]) -> None:
    """It runs on the request's thread, so it should be short."""
    request.META.setdefault(_KEY, []).append(work)


class AfterAnswerMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        for work in request.META.get(_KEY, ()):
            run_after_sending(response, work)
        return response
