import re
import secrets

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from accounts.models.device import DEVICE_CODE_LENGTH
from accounts.requests import SiteRequest
from accounts.shared_links import path_in
from accounts.text import fold
from accounts.time_zones import own_time
from games.engine import HouseRules
from games.lobbies.bot_games import BOTS, SHORT_GAME, offer_deal
from games.lobbies.quick_game import QUICK_RULES
from games.models import Game, Lobby, PlayerGroup, Tournament
from games.models.lobby import CODE_ALPHABET
from games.narration.duration import estimated_minutes
from games.people import devices
from games.screens.listing import FrontScreen
from games.screens.screen import shows
from games.solo.summary import solo_summary_of

from .live import rendered
from .shortcuts import limit

LONGEST_CODE_BOX, MOST_CODES_TRIED = 2000, 3  # a phone number can look like a code
_CODE_IN_TEXT = re.compile(rf"\b([{CODE_ALPHABET}]{{3,4}})[ -]*([{CODE_ALPHABET}]{{3,4}})\b")


@shows(FrontScreen)
@require_safe
def home(request: SiteRequest) -> HttpResponse:
    return render(request, "games/home.html", _ways_in(request))


@require_safe
def ways_to_play(request: SiteRequest) -> HttpResponse:
    """What the front page leaves out. It shares that page's screen."""
    return render(request, "games/ways_to_play.html", _ways_in(request))


def _ways_in(request: SiteRequest) -> dict[str, object]:
    return {
        "regions": rendered(request, FrontScreen()),
        "deal": offer_deal(secrets.token_urlsafe(12)),
        "short_round": SHORT_GAME.first_round,
        "quick_minutes": estimated_minutes(QUICK_RULES),
        "daily_minutes": estimated_minutes(SHORT_GAME, bots=BOTS),
        **solo_summary_of(request.user.pk, own_time(request).date())._asdict(),
    }


@require_safe
def rules(request: SiteRequest) -> HttpResponse:
    return render(request, "games/rules.html", {"rules": HouseRules()})


@require_http_methods(["GET", "HEAD", "POST"])
def join_by_code(request: SiteRequest) -> HttpResponse:
    """The box takes a code or a link, with or without the message that it came in."""
    typed, error = request.POST.get("code", "")[:LONGEST_CODE_BOX].replace("\0", ""), ""
    if request.method == "POST":
        limit(request, "table_code")
        if (path := path_in(typed)) and path != request.path:
            return redirect(path)
        text = fold(typed).upper()
        codes = [re.sub(r"[\W_]", "", text), *map("".join, _CODE_IN_TEXT.findall(text)[:MOST_CODES_TRIED])]
        joinable = Lobby.objects.filter(Q(status=Lobby.Status.OPEN) | Q(game__status__in=Game.RUNNING))
        if lobby := joinable.filter(code__in=codes).first():
            return redirect(lobby)
        if group := PlayerGroup.objects.filter(code__in=codes).first():
            return redirect(group.invitation_path)
        if tournament := Tournament.objects.filter(code__in=codes).first():
            return redirect(tournament)
        if len(codes[0]) == DEVICE_CODE_LENGTH and devices.owner_of(codes[0]):
            return redirect("device_code", codes[0])
        error = _("Nothing has that code. Check it, or ask for a new one if it is old.")
    return render(request, "games/join_by_code.html", {"typed": typed, "error": error})
