"""Talking, blocking and reporting."""

from contextlib import suppress

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.signing import BadSignature, Signer
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from accounts.links import absolute_url
from accounts.models import User
from accounts.requests import LoggedInRequest, SiteRequest
from accounts.text import tidy
from games import access
from games.lobbies import chat
from games.models import Lobby, PlayerGroup, Report, Tournament
from games.moderation import reports
from games.moderation.forms import ReportForm
from games.people.blocks import set_blocked
from games.views.shortcuts import done, group_of_member, limit, lobby_at, number, player_named, tournament_at


@require_POST
def say(request: SiteRequest, slug: str) -> HttpResponse:
    lobby = lobby_at(slug)
    chat.say(
        lobby.pk,
        access.require_login(request.user),
        request.POST.get("text", ""),
        request.POST.get("phrase", ""),
    )
    return done(request, lobby)


@require_POST
def block(request: SiteRequest, name: str) -> HttpResponse:
    other = player_named(name)
    came_from = lobby_at(tidy(request.POST["table"])) if "table" in request.POST else other
    set_blocked(access.require_login(request.user), other, blocked="undo" not in request.POST)
    if "undo" not in request.POST:
        messages.success(request, _("You have blocked %(name)s.") % {"name": other})
    return redirect(came_from)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def report(request: LoggedInRequest, name: str) -> HttpResponse:
    user, accused = request.user, player_named(name)
    message, lobby = None, None
    named: PlayerGroup | Tournament | None = None
    query = request.GET
    if "message" in query:
        message = get_object_or_404(accused.messages, pk=number(query, "message", 0, 2**62))
        lobby = message.lobby
    elif "table" in query:
        lobby = lobby_at(query["table"])
    elif "group" in query:
        named, _member = group_of_member(request, number(query, "group", 0, 2**62))
    elif "event" in query:
        named = tournament_at(tidy(query["event"]))
    title = _title_by(accused, lobby, named) if "title" in query else ""
    title_signer = Signer(salt=f"title by {accused.pk} at {lobby and lobby.pk}")
    with suppress(BadSignature):  # the title that the form showed, which may have been changed since
        title = title_signer.unsign_object(request.POST.get("title_shown", ""))
    titled = (
        Report.About.TITLE
        if not named
        else Report.About.GROUP
        if isinstance(named, PlayerGroup)
        else Report.About.EVENT
    )
    subject = Report.About.MESSAGE if message else titled if title else Report.About.CONDUCT
    access.require_may_report(user, accused, message, lobby)
    form = ReportForm(request.POST if request.method == "POST" else None, subject=subject)
    if form.is_valid():
        details = (user, accused, form.cleaned_data["about"], form.cleaned_data["reason"], message, lobby)
        if not reports.is_waiting(*details):
            limit(request, "report")
            filed = reports.file_report(*details, title_shown=title, named=named)
            if settings.MAIL_CONFIGURED:
                case_file = reverse("admin:games_report_change", args=[filed.pk])
                reports.tell_moderators(filed, absolute_url(request, case_file))
        if form.cleaned_data["block"]:
            set_blocked(user, accused, blocked=True)
        messages.success(request, _("Thank you. A moderator will look at your report."))
        return redirect(lobby or named or accused)
    context = {
        "title_shown": title and title_signer.sign_object(title),
        "form": form,
        "accused": accused,
        "quoted": "" if message and message.hidden else str(message or title),
        "slug": lobby.slug if lobby else "",
        "back": (lobby or named or accused).get_absolute_url(),
    }
    return render(request, "games/report.html", context)


def _title_by(author: User, lobby: Lobby | None, named: PlayerGroup | Tournament | None) -> str:
    """The lobby's title or the group's or event's name, if this person wrote it."""
    if lobby:
        return lobby.title if author.pk == (lobby.title_author_id or lobby.host_id) else ""
    if isinstance(named, Tournament):
        return named.name if author.pk == named.organiser_id else ""
    return named.name if named and author.pk == named.name_author_id else ""
