"""Making an event, and its organiser's controls."""

from typing import NamedTuple

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.names import clean_display_name
from accounts.requests import SiteRequest
from accounts.text import fold
from games import access
from games.access.tournaments import may_organise, require_entry_link, require_organiser
from games.errors import Malformed
from games.models import PlayerGroup, Tournament
from games.narration.duration import event_minutes
from games.screens.summaries import TournamentSummary
from games.tournaments import entry_links, organising
from games.tournaments.forms import TournamentForm

from .shortcuts import go_to, invitation, limit, needs_an_account, number, tournament_at, user_or_new_guest

LONGEST_TYPED_NAME = 200


class PlayerRow(NamedTuple):
    id: int
    name: str
    state: str
    may_link: bool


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
    return render(request, "games/events/new.html", context)


@require_POST
def control(request: SiteRequest, slug: str) -> HttpResponse:
    tournament, user = tournament_at(slug), access.require_login(request.user)
    require_organiser(user, tournament)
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
            raise _no_such_command()
    return HttpResponse(status=204) if request.htmx else redirect(tournament)


def _no_such_command() -> Malformed:
    return Malformed("do", _("There is no such command."))


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def players(request: SiteRequest, slug: str) -> HttpResponse:
    tournament = tournament_at(slug)
    require_organiser(request.user, tournament)
    if request.method == "POST":
        return _manage_player(request, tournament)
    entries = list(tournament.entries.exclude(user=None).select_related("user"))
    context: dict[str, object] = {
        "event": TournamentSummary.of(tournament),
        "players": [
            PlayerRow(
                one.pk,
                one.name,
                "removed"
                if one.removed
                else "withdrawn"
                if one.withdrawn
                else "away"
                if entry_links.is_away(one)
                else "",
                bool(one.user and one.user.is_guest and entry_links.is_away(one) and not one.removed),
            )
            for one in sorted(entries, key=lambda one: fold(one.name))
        ],
    }
    linked = entry_links.usable_links().filter(
        tournament=tournament, pk=number(request.GET, "link", 0, 2**62)
    )
    if entry := linked.first():
        context |= {
            "linked_name": entry.name,
            **invitation(request, reverse("entry_link", args=[entry.link_token])),
        }
    return render(request, "games/events/players.html", context)


def _manage_player(request: SiteRequest, tournament: Tournament) -> HttpResponse:
    user, entry_id = access.require_login(request.user), number(request.POST, "entry", 0, 2**62)
    match request.POST.get("do"):
        case "rename":
            try:
                name = clean_display_name(request.POST.get("name", "")[:LONGEST_TYPED_NAME])
            except ValidationError as error:
                raise Malformed("name", error.messages[0]) from None
            organising.rename(tournament.pk, user, entry_id, name)
        case "remove" | "readmit" as verb:
            organising.set_removed(tournament.pk, user, entry_id, removed=verb == "remove")
        case "link":
            entry_links.make_link(tournament.pk, user, entry_id)
            return go_to(request, f"{request.path}?link={entry_id}")
        case _:
            raise _no_such_command()
    return go_to(request, request.path)


@require_http_methods(["GET", "HEAD", "POST"])
def use_entry_link(request: SiteRequest, token: str) -> HttpResponse:
    """Opening the link spends nothing, since messaging apps open links to preview them."""
    if event_path := request.session.get(f"entry link {token}"):
        return redirect(event_path)
    entry = require_entry_link(entry_links.usable_links().filter(link_token=token).first())
    if request.method != "POST":
        return render(request, "games/seat_link.html", {"name": entry.name})
    if login := needs_an_account(request, request.path):
        return login
    entry_links.use_link(entry, user_or_new_guest(request))
    request.session[f"entry link {token}"] = entry.tournament.get_absolute_url()
    return redirect(entry.tournament)
