"""The TV's own page: the box for its code, and then whatever it is to show."""

import re

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.requests import SiteRequest
from accounts.text import fold
from games.displays import pairing
from games.errors import Conflict, Forbidden
from games.models import Display
from games.screens.room import TableState
from games.screens.screen import shows
from games.screens.table import seating
from games.tournaments.web.pages import show_projector
from games.views.live import rendered, visit_of
from games.views.shortcuts import invitation, limit

from .screens import DisplayScreen


@shows(DisplayScreen)
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SiteRequest) -> HttpResponse:
    if request.method == "POST" or "new" in request.GET:
        return _ask_for_code(request)
    screen = DisplayScreen.find(visit_of(request))
    try:
        showing = screen.load()
    except Forbidden:
        return _ask_for_code(request)
    display, regions = showing.display, rendered(request, screen, showing)
    Display.objects.filter(pk=display.pk).update(seen_at=timezone.now())
    request.session.modified = True  # which renews it
    if display.tournament:
        return show_projector(request, display.tournament, regions)
    context: dict[str, object] = {
        "regions": regions,
        "name": str(display.group or ""),
        "qr_code": invitation(request, display.ask_path)["qr_code"],
    }
    if not (isinstance(showing.state, TableState) and (table := showing.state.table)):
        return render(request, "displays/gathering.html", context)
    context |= {"seats": seating(regions, len(table.players), 0), "is_over": table.is_over}
    return render(request, "displays/table.html", context)


def _ask_for_code(request: SiteRequest) -> HttpResponse:
    typed, error = request.POST.get("code", "")[:40].replace("\0", ""), ""
    if request.method == "POST":
        limit(request, "display_code")
        error = _("That code is wrong, used or more than ten minutes old.")
        try:
            if display := pairing.connect(re.sub(r"[^0-9]", "", fold(typed))):
                Display.objects.filter(token=request.session.get(pairing.SESSION_KEY, "")).delete()
                request.session[pairing.SESSION_KEY] = display.token
                return redirect("display")
        except Conflict as refusal:
            error = str(refusal.message)
    return render(request, "displays/code.html", {"typed": typed, "error": error})
