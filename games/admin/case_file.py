"""Everything about one player on one page, with every action one step away."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from accounts.models import Sanction, User
from games import access
from games.errors import RequestError
from games.models import AuditEntry, Game, Lobby, Report
from games.moderation import actions

from .base import ReasonForm

ModeratorAction = AuditEntry.Action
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

    id: int
    about: str
    created_at: datetime
    handled: bool
    reporter_name: str
    accused_name: str
    reason: str
    evidence: list[dict[str, Any]]
    lobby_id: int | None
    title: str
    game_status: str  # empty if no game was started

    @classmethod
    def of(cls, report: Report) -> "ReportRow":
        lobby = report.lobby
        return cls(
            id=report.pk,
            about=report.get_about_display(),
            created_at=report.created_at,
            handled=bool(report.handled_at),
            reporter_name=report.reporter.full_label if report.reporter else "",
            accused_name=report.accused_name,
            reason=report.reason,
            evidence=report.evidence,
            lobby_id=report.lobby_id,
            title=report.title,
            game_status=lobby.game.get_status_display() if lobby and hasattr(lobby, "game") else "",
        )


class Case:
    """A player's reports and sanctions, and what can be acted on.

    ``shown`` holds the ids of the reports that the moderator has read. A decision leaves any others alone.
    """

    def __init__(self, player: User | None, report: Report | None, shown: Collection[str] | None) -> None:
        self.player = player
        about = Report.objects.filter(accused=player)
        if report and not player:  # a deleted account is known only by its names
            about = about.filter(accused_name=report.accused_name)
        related = about.select_related("reporter", "message__author", "lobby__game", "group", "tournament")
        self.reports = list(related.order_by(F("handled_at").desc(nulls_first=True), "-pk")[:REPORTS_SHOWN])
        read = [r for r in self.reports if shown is None or str(r.pk) in shown]
        self.waiting = [r for r in read if not r.handled_at]
        self.unread = sum(not r.handled_at for r in self.reports) - len(self.waiting)
        # What an action acts on: the report that was opened, and any others still waiting.
        at_hand = [*self.waiting, *([report] if report else [])]
        self.messages = {r.message for r in at_hand if r.message and not r.message.hidden}
        lobbies = {r.lobby for r in at_hand if r.lobby}
        self.titled = {r.lobby for r in at_hand if r.lobby and r.title and r.lobby.title == r.title}
        self.groups = {r.group for r in at_hand if r.group and r.title and r.group.name == r.title}
        self.events = {r.tournament for r in at_hand if r.tournament and r.title == r.tournament.name != ""}
        self.lobbies = [lobby for lobby in lobbies if lobby.status == Lobby.Status.OPEN]
        self.games = list(Game.objects.filter(lobby__in=lobbies, status__in=Game.RUNNING))
        self.in_force = list(Sanction.objects.in_force().filter(user=player)) if player else []

    def choices(self) -> list[tuple[str, Any]]:
        possible = {
            ModeratorAction.DISMISS: self.waiting,
            ModeratorAction.HIDE: self.messages,
            **dict.fromkeys(
                (ModeratorAction.WARN, ModeratorAction.MUTE, ModeratorAction.BAN, ModeratorAction.RENAME),
                self.player,
            ),
            ModeratorAction.LIFT: self.in_force,
            ModeratorAction.RESET_TITLE: self.titled,
            ModeratorAction.RESET_GROUP: self.groups,
            ModeratorAction.RESET_EVENT: self.events,
            ModeratorAction.CLOSE_LOBBY: self.lobbies,
            ModeratorAction.END_GAME: self.games,
        }
        return [(action.value, action.label) for action, subject in possible.items() if subject]

    @transaction.atomic
    def act(self, moderator: User, action: str, hours: int, reason: str) -> None:
        if action != ModeratorAction.DISMISS:  # which checks each report itself
            access.require_moderator(moderator, self.player)
        waiting = Report.objects.filter(pk__in=[report.pk for report in self.waiting])
        duration = timedelta(hours=hours) if hours else None
        performers: dict[str, tuple[Any, Any]] = {
            ModeratorAction.DISMISS: (actions.dismiss, [waiting]),
            ModeratorAction.HIDE: (partial(actions.hide_message, close_reports=False), self.messages),
            ModeratorAction.WARN: (actions.warn, [self.player]),
            ModeratorAction.MUTE: (partial(actions.mute, duration=duration), [self.player]),
            ModeratorAction.BAN: (partial(actions.ban, duration=duration), [self.player]),
            ModeratorAction.RENAME: (actions.reset_name, [self.player]),
            ModeratorAction.LIFT: (actions.lift, self.in_force),
            ModeratorAction.RESET_TITLE: (actions.reset_title, self.titled),
            ModeratorAction.RESET_GROUP: (actions.reset_group_name, self.groups),
            ModeratorAction.RESET_EVENT: (actions.reset_event_name, self.events),
            ModeratorAction.CLOSE_LOBBY: (actions.close_lobby, self.lobbies),
            ModeratorAction.END_GAME: (actions.end_game, self.games),
        }
        perform, subjects = performers[action]
        for subject in subjects:
            perform(moderator, subject, reason)
        if action != ModeratorAction.LIFT:
            actions.mark_handled(waiting)


def case_page(request: HttpRequest, player: User | None, report: Report | None) -> HttpResponse:
    assert request.user.is_authenticated
    access.require_moderator(request.user)
    case = Case(player, report, request.POST.getlist("shown") if request.method == "POST" else None)
    form = CaseForm(request.POST if request.method == "POST" else None)
    form.fields["action"].choices = case.choices()  # type: ignore[attr-defined]
    if form.is_valid():
        try:
            case.act(request.user, **form.cleaned_data)
        except RequestError as error:
            form.add_error(None, str(error.message))
        else:
            messages.success(
                request,
                _("Done: %(action)s.") % {"action": ModeratorAction(form.cleaned_data["action"]).label},
            )
            _warn_of_unread(request, case)
            return redirect(request.path)
    if form.is_bound:
        _warn_of_unread(request, case)
    context = {
        "title": _("Case file: %(name)s")
        % {"name": player.full_label if player else (report and report.accused_name)},
        "player": player,
        "reports": [ReportRow.of(report) for report in case.reports],
        "sanctions": player.sanctions.order_by("-pk") if player else [],
        "form": form if case.choices() else None,
    }
    return TemplateResponse(request, "admin/case.html", admin.site.each_context(request) | context)


def _warn_of_unread(request: HttpRequest, case: Case) -> None:
    if case.unread:
        message = ngettext(
            "%(count)d more report came in meanwhile, and is still waiting.",
            "%(count)d more reports came in meanwhile, and are still waiting.",
            case.unread,
        )
        messages.warning(request, message % {"count": case.unread})
