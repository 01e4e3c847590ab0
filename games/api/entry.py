"""Calls a route of the API with no session, and writes every error as JSON."""

from functools import partial
from http import HTTPStatus

from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import resolve
from django.utils.translation import gettext_lazy as _

from games.errors import DATABASE_TROUBLE, RequestError, TooFast
from games.locking import retrying

PREFIX = "/api/v1/"


def call_route(request: HttpRequest) -> HttpResponse:
    if request.path_info in (PREFIX, f"{PREFIX}docs"):
        return redirect("api")
    request.user = AnonymousUser()
    try:
        match = resolve(request.path_info, "games.api.routes")
        response: HttpResponse = retrying(partial(match.func, request, **match.kwargs))
    except Http404:
        return error(HTTPStatus.NOT_FOUND, "not_found", _("There is nothing at this address."))
    except RequestError as refused:
        return refusal(refused)
    except DATABASE_TROUBLE:
        return error(
            503, "outage", _("The site is having trouble. Try again in a moment."), {"Retry-After": "5"}
        )
    return response


def as_json_if_an_error(response: HttpResponse) -> HttpResponse:
    """For the refusals that Django or the site's middleware write as text."""
    if response.status_code < HTTPStatus.BAD_REQUEST or isinstance(response, JsonResponse):
        return response
    code = "too_large" if response.status_code == 413 else HTTPStatus(response.status_code).name.lower()
    allowed = {"Allow": response["Allow"]} if "Allow" in response else {}
    message = response.text if "text/plain" in response["Content-Type"] else response.reason_phrase
    return error(response.status_code, code, message, allowed)


def refusal(refused: RequestError) -> HttpResponse:
    headers = {"WWW-Authenticate": "Bearer"} if refused.status == HTTPStatus.UNAUTHORIZED else {}
    if isinstance(refused, TooFast):
        headers["Retry-After"] = str(refused.retry_after)
    return error(refused.status, refused.code, refused.message, headers)


def error(status: int, code: str, message: object, headers: dict[str, str] | None = None) -> HttpResponse:
    body = {"code": code, "message": str(message)}
    return JsonResponse(body, status=status, headers=headers, json_dumps_params={"ensure_ascii": False})
