"""Error pages that have to find out the cause before they can name it."""

import logging
import sys

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import REASON_BAD_ORIGIN
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views import defaults

from .logs import warn_seldom
from .storage_faults import Fault, fault_behind, is_outage

logger = logging.getLogger(__name__)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    origin = request.headers.get("Origin", "")
    if reason != REASON_BAD_ORIGIN % origin:
        cause = _("This page is out of date, or cookies are turned off. Go back, reload it and try again.")
    elif origin == "null" or request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin":
        cause = _("This form was sent from another site, so nothing was done.")
    else:
        expected = settings.SITE_URL or f"{request.scheme}://{request.get_host()}"
        warn_seldom(
            logger,
            "A form from %.100r was refused, since the site takes its address to be %.100r. "
            "If players open the first, set CRAZY8_URL to it",
            origin,
            expected,
        )
        cause = _(
            "This site does not know itself by the address that you opened, so it refuses every form. "
            "Tell its host to check CRAZY8_URL."
        )
    return render(request, "403.html", {"exception": cause}, status=403)


def server_error(request: HttpRequest) -> HttpResponse:
    match fault_behind(sys.exception()):
        case Fault.DAMAGED:
            cause = _("Some of this site’s data is damaged. Tell its host, who can restore a backup.")
        case Fault.UNWRITABLE:
            cause = _("This site cannot save anything for now: its disk may be full. Tell its host.")
        case None if is_outage(sys.exception()):
            cause = _("The site is having trouble. Try again in a moment.")
        case None:
            return defaults.server_error(request)
    if "HX-Request" in request.headers:
        return HttpResponse(cause, status=503, content_type="text/plain; charset=utf-8")
    # Without the request, whose user would have to be read from the database.
    return HttpResponse(render_to_string("503.html", {"cause": cause}), status=503)
