"""Making an event, and its organiser's controls."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.names import clean_display_name
from accounts.person_keys import person_with
from accounts.requests import SiteRequest
from games import access
from games.access.tournaments import may_organise, require_organiser
from games.errors import Malformed
from games.models import PlayerGroup, Tournament
from games.narration.duration import event_minutes
from games.screens.screen import shows
from games.screens.summaries import TournamentSummary
from games.tournaments import organising
from games.tournaments.forms import TournamentForm
from games.views.live import rendered
from games.views.shortcuts import go_to, limit, number, tournament_at

from .screens import PlayersScreen

LONGEST_TYPED_NAME = 200


@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: SiteRequest, slug: str = "") -> HttpResponse:
    """With no slug, it makes one."""
    if not may_organise(request.user):
        messages.info(request, _("Organising an event needs an account. Its players need none."))
        return redirect_to_login(request.get_full_path(), "account_signup")
    user = access.require_login(request.user)
    tournament = tournament_at(slug) if slug else Tournament(organiser=user)
    require_organiser(user, tournament)
    access.require_may_name(user)
    groups = list(PlayerGroup.objects.filter(members__user=user, members__is_organiser=True))
    form = TournamentForm(request.POST if request.method == "POST" else None, groups, tournament)
    if form.is_valid():
        if slug:
            organising.change(tournament.pk, user, **form.tournament_options())
        else:
            limit(request, "new_group")
            tournament = organising.create(user, **form.tournament_options())
        return redirect(tournament)
    context = {
        "form": form,
        "back": tournament.get_absolute_url() if slug else "",
        "starts_at": None if form.is_bound else tournament.starts_at,
        "minutes": event_minutes(tournament.heats, tournament.game_seconds),
        "break_seconds": round(settings.BREAK_BETWEEN_HEATS),
    }
    return render(request, "events/new.html", context)


@require_POST
def control(request: SiteRequest, slug: str) -> HttpResponse:
    tournament, user = tournament_at(slug), access.require_login(request.user)
    match request.POST.get("do"):
        case "start":
            organising.start(tournament.pk, user)
        case "add_time":
            organising.add_time(tournament.pk, user, number(request.POST, "deadline", 0, 2**62))
        case "pause" | "resume" as verb:
            organising.set_paused(tournament.pk, user, paused=verb == "pause")
        case "end":
            organising.end(tournament.pk, user)
        case _:
            raise Malformed("do", _("There is no such command."))
    return HttpResponse(status=204) if request.htmx else redirect(tournament)


@shows(PlayersScreen)
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def players(request: SiteRequest, slug: str) -> HttpResponse:
    tournament = tournament_at(slug)
    require_organiser(request.user, tournament)
    if request.method == "POST":
        return _rename_player(request, tournament)
    context = {"event": TournamentSummary.of(tournament), "regions": rendered(request, PlayersScreen(slug))}
    return render(request, "events/players.html", context)


def _rename_player(request: SiteRequest, tournament: Tournament) -> HttpResponse:
    try:
        name = clean_display_name(request.POST.get("name", "")[:LONGEST_TYPED_NAME])
    except ValidationError as error:
        raise Malformed("name", error.messages[0]) from None
    person = person_with(request.POST.get("person", ""))
    organising.rename(tournament.pk, access.require_login(request.user), person, name)
    return go_to(request, request.path)
