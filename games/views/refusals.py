from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin

from games.refused import Refused


class RefusalMiddleware(MiddlewareMixin):
    """Turns a service's refusal into a sentence for whoever asked, so that no view has to."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, Refused):
            return None
        sentence = str(exception.message)
        if request.headers.get("HX-Request"):
            return HttpResponse(sentence, status=exception.status, content_type="text/plain; charset=utf-8")
        if request.method == "POST" and exception.status == Refused.status:
            messages.error(request, sentence)
            return redirect("home")
        return render(request, "refused.html", {"sentence": sentence}, status=exception.status)
