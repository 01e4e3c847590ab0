"""Everything about one player on one page, with every action one step away."""

from dataclasses import dataclass
from datetime import datetime, timedelta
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
from games.screens.summaries import LobbySummary

from .base import ReasonForm

Action = AuditEntry.Action
DURATIONS = [
    ("1", _("1 hour")),
    ("24", _("1 day")),
    ("168", _("1 week")),
    ("720", _("30 days")),
    ("0", _("For good")),
]
REPORTS_SHOWN = 50


class CaseForm(ReasonForm):
    action = forms.ChoiceField(label=_("Action"), widget=forms.RadioSelect)
    hours = forms.TypedChoiceField(
        label=_("Length of a mute or ban"), choices=DURATIONS, coerce=int, initial="24"
    )
    field_order = ["action", "hours", "reason"]


@dataclass(frozen=True)
class ReportRow:
    """A report as the page shows it. The model leads to its lobby's secret."""

    about: str
    created_at: datetime
    handled: bool
    reporter_name: str
    accused_name: str
    reason: str
    evidence: list[dict[str, Any]]
    lobby_id: int | None
    lobby: LobbySummary | None
    game_status: str  # empty if no game was started

    @classmethod
    def of(cls, report: Report) -> "ReportRow":
        lobby = report.lobby
        return cls(
            about=report.get_about_display(),
            created_at=report.created_at,
            handled=bool(report.handled_at),
            reporter_name=str(report.reporter or ""),
            accused_name=report.accused_name,
            reason=report.reason,
            evidence=report.evidence,
            lobby_id=report.lobby_id,
            lobby=LobbySummary.of(lobby) if lobby else None,
            game_status=lobby.game.get_status_display() if lobby and hasattr(lobby, "game") else "",
        )


class Case:
    def __init__(self, player: User | None, report: Report | None) -> None:
        self.player = player
        about = Report.objects.filter(accused=player)
        if report and not player:  # a deleted account is known only by its name
            about = about.filter(accused_name=report.accused_name)
        self.reports: QuerySet[Report] = about.select_related(
            "reporter", "message__author", "lobby__game", "lobby__host"
        ).order_by(F("handled_at").desc(nulls_first=True), "-pk")
        self.waiting = [r for r in self.reports[:REPORTS_SHOWN] if not r.handled_at]
        # What an action acts on: the report that was opened, and any others still waiting.
        at_hand = [*self.waiting, *([report] if report else [])]
        self.messages = {r.message for r in at_hand if r.message and not r.message.hidden}
        lobbies = {r.lobby for r in at_hand if r.lobby}
        self.lobbies = [lobby for lobby in lobbies if lobby.status == Lobby.Status.OPEN]
        self.games = list(Game.objects.filter(lobby__in=lobbies, status__in=Game.RUNNING))
        self.in_force = list(Sanction.objects.in_force().filter(user=player)) if player else []

    def choices(self) -> list[tuple[str, Any]]:
        possible = {
            Action.DISMISS: self.waiting,
            Action.HIDE: self.messages,
            **dict.fromkeys((Action.WARN, Action.MUTE, Action.BAN, Action.RENAME), self.player),
            Action.LIFT: self.in_force,
            Action.CLOSE_LOBBY: self.lobbies,
            Action.END_GAME: self.games,
        }
        return [(action.value, action.label) for action, subject in possible.items() if subject]

    @transaction.atomic
    def act(self, moderator: User, action: str, hours: int, reason: str) -> None:
        if action != Action.DISMISS:  # which checks each report itself
            access.require_moderator(moderator, self.player)
        waiting = Report.objects.filter(pk__in=[report.pk for report in self.waiting])
        duration = timedelta(hours=hours) if hours else None
        performers: dict[str, tuple[Any, Any]] = {
            Action.DISMISS: (actions.dismiss, [waiting]),
            Action.HIDE: (actions.hide_message, self.messages),
            Action.WARN: (actions.warn, [self.player]),
            Action.MUTE: (partial(actions.mute, duration=duration), [self.player]),
            Action.BAN: (partial(actions.ban, duration=duration), [self.player]),
            Action.RENAME: (actions.reset_name, [self.player]),
            Action.LIFT: (actions.lift, self.in_force),
            Action.CLOSE_LOBBY: (actions.close_lobby, self.lobbies),
            Action.END_GAME: (actions.end_game, self.games),
        }
        perform, subjects = performers[action]
        for subject in subjects:
            perform(moderator, subject, reason)
        if action != Action.LIFT:
            actions.mark_handled(waiting)


def case_page(request: HttpRequest, player: User | None, report: Report | None) -> HttpResponse:
    assert request.user.is_authenticated
    access.require_moderator(request.user)
    case = Case(player, report)
    form = CaseForm(request.POST if request.method == "POST" else None)
    form.fields["action"].choices = case.choices()  # type: ignore[attr-defined]
    if form.is_valid():
        try:
            case.act(request.user, **form.cleaned_data)
        except RequestError as error:
            form.add_error(None, str(error.message))
        else:
            messages.success(
                request, _("Done: %(action)s.") % {"action": Action(form.cleaned_data["action"]).label}
            )
            return redirect(request.path)
    context = {
        "title": _("Case file: %(name)s") % {"name": player or (report and report.accused_name)},
        "player": player,
        "reports": [ReportRow.of(report) for report in case.reports[:REPORTS_SHOWN]],
        "sanctions": player.sanctions.order_by("-pk") if player else [],
        "form": form if case.choices() else None,
    }
    return TemplateResponse(request, "admin/case.html", admin.site.each_context(request) | context)
