"""Putting someone out of a lobby, a group or an event, undoing that, and the page on which they wait."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.person_keys import person_with
from accounts.requests import SiteRequest
from games import access
from games.access.door import require_leader
from games.models import Lobby, PlayerGroup
from games.people import removals
from games.screens.region import Regions, region, render_all

from .shortcuts import done, go_to, group_at, lobby_at, regions_response, tournament_at


@require_POST
def remove(request: SiteRequest, slug: str = "", group_id: int = 0, event: str = "") -> HttpResponse:
    """With ``undo``, it lets them back in."""
    place = lobby_at(slug) if slug else tournament_at(event) if event else group_at(group_id)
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
    return render(request, "games/removed.html", {"regions": render_all(_phase(request))}, status=403)


@require_safe
def poll(request: SiteRequest) -> HttpResponse:
    return regions_response(_phase(request))


def _phase(request: SiteRequest) -> Regions:
    own = request.user.removals.values_list("pk", flat=True) if request.user.is_authenticated else ()
    return {"phase": region("phase", name=" ".join(map(str, own)))}
