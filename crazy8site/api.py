"""The little middleware that the API's requests pass through. None of it reads or sets a session."""

from typing import Any

from django.core.handlers.exception import convert_exception_to_response
from django.http import HttpRequest, HttpResponse
from django.middleware.locale import LocaleMiddleware
from django.middleware.security import SecurityMiddleware

from games.api import entry

from .middleware import keep_out_of_search_engines, refuse_unreadable_requests

_routes: Any = entry.call_route
for _around in (
    refuse_unreadable_requests,
    keep_out_of_search_engines,
    LocaleMiddleware,
    SecurityMiddleware,
    convert_exception_to_response,
):
    _routes = _around(_routes)


def respond(request: HttpRequest) -> HttpResponse:
    return entry.as_json_if_an_error(_routes(request))
