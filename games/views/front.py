import re
import secrets

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from accounts.requests import SiteRequest
from accounts.text import fold
from games.engine import HouseRules
from games.lobbies.bot_games import offer_deal
from games.lobbies.listing import load_listing
from games.models import Game, Lobby
from games.models.lobby import CODE_LENGTH
from games.screens.listing import listing_regions
from games.screens.region import render_all
from games.screens.summaries import LobbySummary, PlayedGame

from .history import games_of
from .shortcuts import limit, regions_response

RUNNING_SHOWN = 10


@require_safe
def home(request: SiteRequest) -> HttpResponse:
    context: dict[str, object] = {
        "regions": render_all(listing_regions(load_listing())),
        "deal": offer_deal(secrets.token_urlsafe(12)),
    }
    if request.user.is_authenticated:
        running = games_of(request.user).filter(place=None)[:RUNNING_SHOWN]
        waiting = Lobby.objects.filter(members__user=request.user).select_related("host")
        context["running"] = [PlayedGame.of(seat) for seat in running]
        context["waiting"] = [LobbySummary.of(lobby) for lobby in waiting]
        context["has_played"] = request.user.seats.exists()
    return render(request, "games/home.html", context)


@require_safe
def poll(request: SiteRequest) -> HttpResponse:
    return regions_response(listing_regions(load_listing()))


@require_safe
def rules(request: SiteRequest) -> HttpResponse:
    return render(request, "games/rules.html", {"rules": HouseRules()})


@require_http_methods(["GET", "HEAD", "POST"])
def join_by_code(request: SiteRequest) -> HttpResponse:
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
