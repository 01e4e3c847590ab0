"""Types for requests, which say what the middleware has added to them."""

from django.http import HttpRequest
from django_htmx.middleware import HtmxDetails

from .models import User


class SiteRequest(HttpRequest):
    htmx: HtmxDetails


class LoggedInRequest(SiteRequest):
    """For views behind ``login_required``."""

    user: User
