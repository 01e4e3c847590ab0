import re

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from accounts.text import fold
from games.engine import HouseRules
from games.models import Game, Lobby
from games.models.lobby import CODE_LENGTH
from games.screens.listing import listing_regions
from games.screens.region import render_all

from .history import games_of
from .shortcuts import limit, regions_response

RUNNING_SHOWN = 10


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    context: dict[str, object] = {"regions": render_all(listing_regions())}
    if request.user.is_authenticated:
        context["running"] = games_of(request.user).filter(place=None)[:RUNNING_SHOWN]
        context["waiting"] = Lobby.objects.filter(
            members__user=request.user, starts_at_once=False
        ).select_related("host")
        context["has_played"] = request.user.seats.exists()
    return render(request, "games/home.html", context)


@require_safe
def poll(request: HttpRequest) -> HttpResponse:
    return regions_response(listing_regions())


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    return render(request, "games/rules.html", {"rules": HouseRules()})


@require_http_methods(["GET", "HEAD", "POST"])
def join_by_code(request: HttpRequest) -> HttpResponse:
    typed, error = request.POST.get("code", "")[:100], ""
    if request.method == "POST":
        limit(request, "table_code")
        code = re.sub(r"[\W_]", "", fold(typed)).upper()
        joinable = Lobby.objects.filter(Q(status=Lobby.Status.OPEN) | Q(game__status__in=Game.RUNNING))
        if lobby := joinable.filter(code=code).first():
            return redirect(lobby)
        error = _("No table has that code. A code has %(length)d letters and digits.") % {
            "length": CODE_LENGTH
        }
    return render(request, "games/join_by_code.html", {"typed": typed, "error": error})
