from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from accounts.requests import SiteRequest
from games.errors import Conflict, Removed, RequestError, TooFast
from games.locking import is_lock_failure, retrying
from games.people.web import removals


class RequestErrorMiddleware(MiddlewareMixin):
    """Turns a ``RequestError`` into a sentence for whoever asked, so that no view has to.

    It also runs a view again that lost to a database lock, which is safe since repeating a form is.
    """

    # As the last in the list, this keeps all the middleware on the request's thread. Otherwise each would
    # cross to the event loop and back, twice.
    async_capable = False

    def process_exception(self, request: SiteRequest, exception: Exception) -> HttpResponse | None:
        if is_lock_failure(exception) and (match := request.resolver_match):
            view: partial[HttpResponse] = partial(match.func, request, *match.args, **match.kwargs)
            try:
                return retrying(view, exception)
            except RequestError as error:
                exception = error
        if not isinstance(exception, RequestError):
            return None
        sentence = str(exception.message)
        headers = {"Retry-After": str(exception.retry_after)} if isinstance(exception, TooFast) else {}
        if request.htmx:
            return HttpResponse(
                sentence, status=exception.status, content_type="text/plain; charset=utf-8", headers=headers
            )
        if request.method == "POST" and exception.status == Conflict.status:
            messages.error(request, sentence)
            return redirect("home")
        if isinstance(exception, Removed) and request.method != "POST":
            return removals.waiting_page(request)
        page = render_to_string("403.html", {"exception": sentence}, request)
        return HttpResponse(page, status=exception.status, headers=headers)
