"""The TV's own page: the box for its code, and then whatever it is to show."""

import re
from typing import NamedTuple

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.requests import SiteRequest
from accounts.text import fold
from games.access import Viewer
from games.access.displays import require_display
from games.displays import pairing
from games.displays.following import lobby_shown_by
from games.errors import Conflict
from games.groups.state import load_group
from games.lobbies.state import load_lobby_and_table
from games.models import Display, Lobby
from games.play.table import Table
from games.screens.display import gathering_in_group
from games.screens.region import Regions, render_all
from games.screens.room import all_regions
from games.screens.table import seating
from games.screens.tournament import projector_regions
from games.tournaments.state import load_tournament

from .shortcuts import invitation, limit, regions_response
from .tournament import show_projector


class Showing(NamedTuple):
    display: Display
    lobby: Lobby | None  # None for an event, and for a group with no table


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SiteRequest) -> HttpResponse:
    if request.method == "POST" or "new" in request.GET or not (showing := _showing(request)):
        return _ask_for_code(request)
    display = showing.display
    Display.objects.filter(pk=display.pk).update(seen_at=timezone.now())
    request.session.modified = True  # which renews it
    if display.tournament:
        return show_projector(request, display.tournament)
    regions, table = _regions(showing)
    rendered = render_all(regions)
    context = {
        "regions": rendered,
        "name": str(display.group or ""),
        "qr_code": invitation(request, display.ask_path)["qr_code"],
        "has_table": bool(showing.lobby),
    }
    if not table:
        return render(request, "games/displays/gathering.html", context)
    context |= {"seats": seating(rendered, len(table.players), 0), "is_over": table.is_over}
    return render(request, "games/displays/table.html", context)


@require_safe
def poll(request: SiteRequest) -> HttpResponse:
    showing = _showing(request)
    require_display(showing.display if showing else None)
    assert showing
    return regions_response(_regions(showing)[0])


def _showing(request: SiteRequest) -> Showing | None:
    """None once the display is withdrawn, or its table has closed."""
    token = request.session.get(pairing.SESSION_KEY)
    if not (token and (display := pairing.connected().filter(token=token).first())):
        return None
    lobby = lobby_shown_by(display)
    return Showing(display, lobby) if lobby or not display.lobby_id else None


def _regions(showing: Showing) -> tuple[Regions, Table | None]:
    if showing.display.tournament:
        return projector_regions(load_tournament(showing.display.tournament)), None
    if not showing.lobby:
        assert showing.display.group
        return gathering_in_group(load_group(showing.display.group)), None
    lobby_state, table = load_lobby_and_table(pk=showing.lobby.pk)
    return all_regions(Viewer(display_id=showing.display.pk), lobby_state, table), table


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
    return render(request, "games/displays/code.html", {"typed": typed, "error": error})
