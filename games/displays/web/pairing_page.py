"""The page on which a player gets a code for a TV, and withdraws one."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.requests import SiteRequest
from games import access
from games.access.displays import require_may_manage
from games.displays import pairing
from games.places import place_at
from games.screens.screen import shows
from games.views.live import rendered
from games.views.shortcuts import address_to_type, limit, number

from .screens import PairingScreen


@shows(PairingScreen)
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SiteRequest, slug: str = "", group_id: int = 0, event: str = "") -> HttpResponse:
    came_from = place_at(slug, group_id, event)
    shown = pairing.shown_from(came_from)
    require_may_manage(request.user, shown)
    user = access.require_login(request.user)
    if request.method == "POST":
        limit(request, "group_request")
        if "withdraw" in request.POST:
            pairing.withdraw(shown, user, number(request.POST, "withdraw", 0, 2**62))
        else:
            pairing.make_code(shown, user)
        return redirect(request.path)
    regions = rendered(request, PairingScreen(user.pk, slug, group_id, event))
    displays = list(pairing.displays_of(shown).select_related("added_by"))
    code = next((one.code for one in displays if one.code and one.added_by == user), "")
    context = {
        "code": code and f"{code[:3]} {code[3:]}",
        "address": address_to_type(request, reverse("display")),
        "connected": [(one.pk, str(one.added_by), one.created_at) for one in displays if not one.code],
        "back": came_from.get_absolute_url(),
        "regions": regions,
    }
    return render(request, "displays/settings.html", context)
