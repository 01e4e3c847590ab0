"""An event's options."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.engine import HouseRules
from games.lobbies.forms import LobbyForm
from games.models import Lobby, PlayerGroup, Tournament

HEATS, MINUTES = range(1, 13), range(3, 61)
FURTHEST_START = timedelta(days=366)
USUAL_RULES = HouseRules(first_round=3)


class TournamentForm(LobbyForm):
    """A private lobby's options, and the event's own. Given the event, it edits them."""

    heats = forms.IntegerField(label=_("Games for each person"), min_value=HEATS[0], max_value=HEATS[-1])
    minutes = forms.IntegerField(label=_("Minutes a game"), min_value=MINUTES[0], max_value=MINUTES[-1])
    starts_at = forms.DateTimeField(
        label=_("Start time"),
        help_text=_("Leave it empty to start when you say."),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
    )
    time_zone = forms.CharField(required=False, max_length=64, widget=forms.HiddenInput)  # the browser's
    group = forms.TypedChoiceField(
        label=_("Count its games in a group"), coerce=int, required=False, empty_value=None
    )

    def __init__(self, data: QueryDict | None, groups: Sequence[PlayerGroup], tournament: Tournament) -> None:
        rules = tournament.rules or asdict(USUAL_RULES)
        options = {"turn_seconds": tournament.turn_seconds, "phrases_only": tournament.phrases_only}
        super().__init__(data, {}, Lobby(title=tournament.name, public=False, rules=rules, **options))
        self.initial.update(heats=tournament.heats, minutes=tournament.game_seconds // 60)
        self.initial.update(starts_at=tournament.starts_at, group=tournament.group_id)
        fields: dict[str, Any] = self.fields
        fields["size"].disabled = fields["title"].required = fields["timer"].required = True
        fields["title"].label = _("The event’s name")
        fields["timer"].choices = [choice for choice in fields["timer"].choices if choice[0] != "none"]
        fields["group"].choices = [("", _("No")), *((group.pk, str(group)) for group in groups)]
        self.has_groups = bool(groups)

    def clean(self) -> None:
        if not (typed := self.cleaned_data.get("starts_at")):
            return
        zone = self.cleaned_data.get("time_zone")  # without scripts, the page is in the site's time zone
        try:
            starts_at: datetime = typed.replace(tzinfo=ZoneInfo(zone)) if zone else typed
        except (LookupError, ValueError, OSError):
            message = _("Your device’s time zone, “%(zone)s”, is unknown. Change it, or leave this empty.")
            self.add_error("starts_at", message % {"zone": zone})
            return
        if not timezone.now() < starts_at < timezone.now() + FURTHEST_START:
            self.add_error("starts_at", ValidationError(_("Choose a time in the next twelve months.")))
        else:
            self.cleaned_data["starts_at"] = starts_at

    def tournament_options(self) -> dict[str, Any]:
        """As fields of ``Tournament``."""
        data, table = self.cleaned_data, self.lobby_options()
        return {
            **{name: table[name] for name in ("rules", "turn_seconds", "phrases_only")},
            "name": data["title"],
            "heats": data["heats"],
            "game_seconds": 60 * data["minutes"],
            "starts_at": data["starts_at"],
            "group_id": data["group"],
        }
