from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    cause = _("This page is out of date, or cookies are turned off. Go back, reload it and try again.")
    return render(request, "403.html", {"exception": cause}, status=403)
