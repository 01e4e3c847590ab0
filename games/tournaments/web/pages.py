"""An event's page, for its players, and for whoever comes with its link."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.links import absolute_url
from accounts.requests import SiteRequest
from accounts.sessions import others_on_this_device
from games import access
from games.access.door import require_welcome_device
from games.access.tournaments import is_organiser, may_follow, require_may_follow
from games.models import Tournament
from games.narration.duration import event_minutes
from games.narration.events import shown_name, standings_heading
from games.people.web.claims import known_names
from games.scheduling import calendar
from games.screens.screen import shows
from games.screens.summaries import TournamentSummary
from games.tournaments import entrants
from games.tournaments.standings import rank, results_of
from games.views.live import rendered
from games.views.shortcuts import (
    address_to_type,
    calendar_response,
    go_to,
    invitation,
    limit,
    name_form,
    named_user,
    needs_an_account,
    tournament_at,
)

from . import files
from .screens import EventScreen, ProjectorScreen, StandingsScreen


@shows(EventScreen)
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def page(request: SiteRequest, slug: str) -> HttpResponse:
    """A POST enters the event, or returns to it."""
    tournament = tournament_at(slug)
    entry = tournament.entries.filter(user=request.user.pk or 0).first()
    form = None if entry else name_form(request, tournament)
    if request.method == "POST":
        if login := needs_an_account(request, request.path):
            return login
        if not form or form.is_valid():
            if not entry:
                entrants.require_open(tournament)  # before any guest is made
                require_welcome_device(others_on_this_device(request).values(), tournament)
            user = named_user(request, form)
            limit(request, "group_request")
            entrants.enter(tournament.pk, user)
            seat = user.seats.filter(entry__tournament=tournament, place=None).first()
            return go_to(request, (seat.game if seat else tournament).get_absolute_url())
    context: dict[str, object] = {
        "event": TournamentSummary.of(tournament),
        "guest_form": form,
        "is_entered": bool(entry),
        "known": known_names(request, tournament),
        "claim_url": reverse("claim_in_event", args=[slug]),
    }
    if not may_follow(request.user.pk, tournament, entry):
        access.require_not_removed(request.user, tournament)
        status = 403 if tournament.is_over else 200
        return render(request, "events/welcome.html", context, status=status)
    organising = is_organiser(request.user.pk, tournament)
    context |= {
        "regions": rendered(request, EventScreen(slug)),
        "is_organiser": organising,
        "named_by": tournament.organiser if request.user.pk and tournament.name and not organising else None,
        **invitation(request, tournament.get_absolute_url(), tournament.code),
    }
    return render(request, "events/page.html", context)


@require_POST
def withdraw(request: SiteRequest, slug: str) -> HttpResponse:
    tournament, user = tournament_at(slug), access.require_login(request.user)
    limit(request, "group_request")
    entrants.withdraw(tournament.pk, user)
    return go_to(request, tournament.get_absolute_url())


@shows(ProjectorScreen)
@require_safe
def projector(request: SiteRequest, slug: str) -> HttpResponse:
    tournament = tournament_at(slug)
    require_may_follow(request.user, tournament)
    return show_projector(request, tournament, rendered(request, ProjectorScreen(slug)))


@never_cache
def show_projector(request: SiteRequest, tournament: Tournament, regions: dict[str, Any]) -> HttpResponse:
    context = {
        "event": TournamentSummary.of(tournament),
        "regions": regions,
        "address": address_to_type(request, reverse("join_by_code")),
        **invitation(request, tournament.get_absolute_url(), tournament.code),
    }
    return render(request, "events/projector.html", context)


@shows(StandingsScreen)
@require_safe
def standings(request: SiteRequest, slug: str) -> HttpResponse:
    tournament = tournament_at(slug)
    require_may_follow(request.user, tournament)
    context = {
        "event": TournamentSummary.of(tournament),
        "ended_at": tournament.ended_at,
        "regions": rendered(request, StandingsScreen(slug)),
    }
    return render(request, "events/standings.html", context)


@require_safe
def standings_file(request: SiteRequest, slug: str) -> HttpResponse:
    tournament = tournament_at(slug)
    require_may_follow(request.user, tournament)
    heats = range(1, tournament.heat + 1)
    ranked = rank(list(tournament.entries.all()), results_of(tournament))
    rows = [one.as_row(heats, shown_name(one.entry.name)) for one in ranked]
    return HttpResponse(
        files.spreadsheet([standings_heading(heats), *rows]),
        content_type="text/csv; charset=utf-16le",
        headers={"Content-Disposition": 'attachment; filename="standings.csv"'},
    )


@require_safe
def calendar_file(request: SiteRequest, slug: str) -> HttpResponse:
    event = tournament_at(slug)
    if not event.starts_at:
        raise Http404
    minutes = event_minutes(event.heats, event.game_seconds)
    link = absolute_url(request, event.get_absolute_url())
    return calendar_response(calendar.calendar_file(event, event.slug, minutes, link, event.is_cancelled))
