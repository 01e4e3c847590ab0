"""Putting someone out of a lobby, a group or an event, undoing that, and the page on which they wait."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.person_keys import person_with
from accounts.requests import SiteRequest
from games import access
from games.access.door import require_leader
from games.models import Lobby, PlayerGroup
from games.people import removals
from games.places import place_at
from games.screens.screen import shows
from games.views.live import rendered, visit_of
from games.views.shortcuts import done, go_to

from .screens import RemovedScreen


@require_POST
def remove(request: SiteRequest, slug: str = "", group_id: int = 0, event: str = "") -> HttpResponse:
    """With ``undo``, it lets them back in."""
    place = place_at(slug, group_id, event)
    leader = access.require_login(request.user)
    require_leader(leader, place)
    if person := person_with(request.POST.get("person", "")):
        (removals.undo if "undo" in request.POST else removals.remove)(place, leader, person)
    if isinstance(place, Lobby):
        return done(request, place)
    if isinstance(place, PlayerGroup):
        return go_to(request, reverse("group_settings", args=[place.pk]))
    return go_to(request, reverse("tournament_players", args=[place.slug]))


def waiting_page(request: SiteRequest) -> HttpResponse:
    """It stands in for the page that they asked for, and loads that again if they are let back in."""
    regions = rendered(request, RemovedScreen.find(visit_of(request)))
    return render(request, "games/removed.html", {"regions": regions}, status=403)


@shows(RemovedScreen)
@require_safe
def no_page(request: SiteRequest) -> HttpResponse:
    """The live address of that page."""
    return redirect("home")
