"""The page on which a player gets a code for a TV, and withdraws one."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.requests import SiteRequest
from games import access
from games.access.displays import require_may_manage
from games.displays import pairing
from games.models import Display, Lobby
from games.models.place import Place
from games.screens.region import Regions, region, render_all

from .shortcuts import address_to_type, group_at, limit, lobby_at, number, regions_response, tournament_at


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SiteRequest, slug: str = "", group_id: int = 0, event: str = "") -> HttpResponse:
    """At a group's table, it is the group that goes on the TV."""
    shown, back = _shown(request, slug, group_id, event)
    user = access.require_login(request.user)
    if request.method == "POST":
        limit(request, "group_request")
        if "withdraw" in request.POST:
            pairing.withdraw(shown, user, number(request.POST, "withdraw", 0, 2**62))
        else:
            pairing.make_code(shown, user)
        return redirect(request.path)
    displays = list(pairing.displays_of(shown).select_related("added_by"))
    code = next((one.code for one in displays if one.code and one.added_by == user), "")
    context = {
        "code": code and f"{code[:3]} {code[3:]}",
        "address": address_to_type(request, reverse("display")),
        "connected": [(one.pk, str(one.added_by), one.created_at) for one in displays if not one.code],
        "back": back,
        "regions": render_all(_phase(displays)),
    }
    return render(request, "games/displays/settings.html", context)


@require_safe
def poll(request: SiteRequest, slug: str = "", group_id: int = 0, event: str = "") -> HttpResponse:
    shown, _back = _shown(request, slug, group_id, event)
    return regions_response(_phase(list(pairing.displays_of(shown))))


def _shown(request: SiteRequest, slug: str, group_id: int, event: str) -> tuple[Place, str]:
    came_from = lobby_at(slug) if slug else tournament_at(event) if event else group_at(group_id)
    shown = (came_from.group or came_from) if isinstance(came_from, Lobby) else came_from
    require_may_manage(request.user, shown)
    return shown, came_from.get_absolute_url()


def _phase(displays: list[Display]) -> Regions:
    return {"phase": region("phase", name=" ".join(f"{one.pk}:{not one.code}" for one in displays))}
