"""Events. The owner schedules public ones here. Nothing here shows a private event's link or code."""

from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts.fields import TidyField
from games import access
from games.admin.base import SiteAdmin, action_with_reason
from games.engine import PRESETS
from games.lobbies.forms import LENGTHS
from games.models import AuditEntry, Tournament
from games.moderation import actions
from games.narration.house_rules import PRESET_NAMES
from games.scheduling.forms import require_good_start
from games.tournaments import schedule
from games.tournaments.editing import editing_tournament
from games.tournaments.forms import HEATS, MINUTES

ModeratorAction = AuditEntry.Action


class ScheduleForm(forms.ModelForm):  # type: ignore[type-arg]
    name = TidyField(label=_("The event’s name"), max_length=40)
    heats = forms.IntegerField(
        label=_("Games for each person"), min_value=HEATS[0], max_value=HEATS[-1], initial=4
    )
    minutes = forms.IntegerField(label=_("Minutes a game"), min_value=MINUTES[0], max_value=MINUTES[-1])
    preset = forms.ChoiceField(label=_("What can be played"), choices=list(PRESET_NAMES.items()))
    length = forms.TypedChoiceField(label=_("Rounds"), choices=[(n, n) for n in sorted(LENGTHS)], coerce=int)

    class Meta:
        model = Tournament
        fields = ["name", "starts_at", "weekly", "heats"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["minutes"] = self.instance.game_seconds // 60
        if self.instance.pk:
            rules = self.instance.house_rules
            self.initial.update(
                preset="suit-or-rank" if rules.match_rank else "suit-only", length=rules.first_round
            )

    def clean_starts_at(self) -> datetime:
        starts_at: datetime = self.cleaned_data["starts_at"]
        require_good_start(starts_at, self.instance, weekly=False)  # the field itself is required
        return starts_at

    def tournament_options(self) -> dict[str, Any]:
        """Its organiser may have set house rules that this form does not show."""
        data, rules = self.cleaned_data, self.instance.house_rules
        if "preset" in self.changed_data:
            rules = PRESETS[data["preset"]]
        return {
            **{name: data[name] for name in ("name", "starts_at", "weekly", "heats")},
            "game_seconds": 60 * data["minutes"],
            "rules": asdict(replace(rules, first_round=data["length"])),
        }


@admin.register(Tournament)
class TournamentAdmin(SiteAdmin):
    form = ScheduleForm
    list_display = ["__str__", "organiser", "status", "public", "starts_at", "weekly", "page"]
    list_filter = ["status", "public"]
    list_select_related = ["organiser"]
    search_fields = ["name"]
    person_field = "organiser"
    actions = [
        action_with_reason(actions.reset_event_name, ModeratorAction.RESET_EVENT.label),
        action_with_reason(actions.end_event, ModeratorAction.END_EVENT.label),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated and access.is_owner(request.user)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        is_scheduled = not obj or (obj.public and obj.status == Tournament.Status.WAITING)
        return self.has_add_permission(request) and is_scheduled

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        if self.has_change_permission(request, obj):
            return ["name", "starts_at", "weekly", "heats", "minutes", "preset", "length"]
        return ["name", "organiser", "status", "public", "starts_at", "heats", "rules", "ended_at"]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        """It may have started since the form was read, so only the form's own fields are saved."""
        if not change:
            obj.public, obj.organiser = True, request.user
            obj.save()
        with editing_tournament(obj.pk) as tournament:
            if tournament.status == Tournament.Status.WAITING:
                schedule.change(tournament, access.require_login(request.user), form.tournament_options())
            else:
                self.message_user(request, _("The event has already started."), messages.ERROR)

    @admin.display(description=_("address"))
    def page(self, tournament: Tournament) -> str:
        link = format_html('<a href="{}">{}</a>', tournament.get_absolute_url(), _("Event"))
        return link if tournament.public else ""
