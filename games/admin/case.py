"""Everything about one player on one page, with every deed one step away."""

from datetime import timedelta
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from accounts.models import Sanction, User
from games import access
from games.errors import RequestError
from games.models import AuditEntry, Game, Lobby, Report
from games.moderation import actions

from .base import ReasonForm

Deed = AuditEntry.Deed
DURATIONS = [
    ("1", _("1 hour")),
    ("24", _("1 day")),
    ("168", _("1 week")),
    ("720", _("30 days")),
    ("0", _("For good")),
]
REPORTS_SHOWN = 50


class CaseForm(ReasonForm):
    deed = forms.ChoiceField(label=_("Action"), widget=forms.RadioSelect)
    hours = forms.TypedChoiceField(
        label=_("Length of a mute or ban"), choices=DURATIONS, coerce=int, initial="24"
    )
    field_order = ["deed", "hours", "reason"]


class Case:
    def __init__(self, player: User | None, report: Report | None) -> None:
        self.player = player
        about = Report.objects.filter(accused=player)
        if report and not player:  # a deleted account is known only by its name
            about = about.filter(accused_name=report.accused_name)
        self.reports: QuerySet[Report] = about.select_related(
            "reporter", "message__author", "lobby__game"
        ).order_by(F("handled_at").desc(nulls_first=True), "-pk")
        self.waiting = [r for r in self.reports[:REPORTS_SHOWN] if not r.handled_at]
        # What a deed acts on: the report that was opened, and any others still waiting.
        at_hand = [*self.waiting, *([report] if report else [])]
        self.messages = {r.message for r in at_hand if r.message and not r.message.hidden}
        lobbies = {r.lobby for r in at_hand if r.lobby}
        self.lobbies = [lobby for lobby in lobbies if lobby.status == Lobby.Status.OPEN]
        self.games = list(Game.objects.filter(lobby__in=lobbies, status__in=Game.RUNNING))
        self.in_force = list(Sanction.objects.in_force().filter(user=player)) if player else []

    def deeds(self) -> list[tuple[str, Any]]:
        possible = {
            Deed.DISMISS: self.waiting,
            Deed.HIDE: self.messages,
            **dict.fromkeys((Deed.WARN, Deed.MUTE, Deed.BAN, Deed.RENAME), self.player),
            Deed.LIFT: self.in_force,
            Deed.CLOSE_LOBBY: self.lobbies,
            Deed.END_GAME: self.games,
        }
        return [(deed.value, deed.label) for deed, subject in possible.items() if subject]

    @transaction.atomic
    def act(self, moderator: User, deed: str, hours: int, reason: str) -> None:
        if deed != Deed.DISMISS:  # which checks each report itself
            access.require_moderator(moderator, self.player)
        waiting = Report.objects.filter(pk__in=[report.pk for report in self.waiting])
        duration = timedelta(hours=hours) if hours else None
        deeds: dict[str, tuple[Any, Any]] = {
            Deed.DISMISS: (actions.dismiss, [waiting]),
            Deed.HIDE: (actions.hide_message, self.messages),
            Deed.WARN: (actions.warn, [self.player]),
            Deed.MUTE: (partial(actions.mute, duration=duration), [self.player]),
            Deed.BAN: (partial(actions.ban, duration=duration), [self.player]),
            Deed.RENAME: (actions.reset_name, [self.player]),
            Deed.LIFT: (actions.lift, self.in_force),
            Deed.CLOSE_LOBBY: (actions.close_lobby, self.lobbies),
            Deed.END_GAME: (actions.end_game, self.games),
        }
        service, subjects = deeds[deed]
        for subject in subjects:
            service(moderator, subject, reason)
        if deed != Deed.LIFT:
            actions.mark_handled(waiting)


def case_page(request: HttpRequest, player: User | None, report: Report | None) -> HttpResponse:
    assert request.user.is_authenticated
    access.require_moderator(request.user)
    case = Case(player, report)
    form = CaseForm(request.POST if request.method == "POST" else None)
    form.fields["deed"].choices = case.deeds()  # type: ignore[attr-defined]
    if form.is_valid():
        try:
            case.act(request.user, **form.cleaned_data)
        except RequestError as error:
            form.add_error(None, str(error.message))
        else:
            messages.success(request, _("Done: %(deed)s.") % {"deed": Deed(form.cleaned_data["deed"]).label})
            return redirect(request.path)
    context = {
        "title": _("Case file: %(name)s") % {"name": player or (report and report.accused_name)},
        "player": player,
        "reports": case.reports[:REPORTS_SHOWN],
        "sanctions": player.sanctions.order_by("-pk") if player else [],
        "form": form if case.deeds() else None,
    }
    return TemplateResponse(request, "admin/case.html", admin.site.each_context(request) | context)
