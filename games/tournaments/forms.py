"""An event's options."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.time_zones import zone_named
from games.engine import HouseRules
from games.lobbies.forms import LobbyForm
from games.models import Lobby, PlayerGroup, Tournament

HEATS, MINUTES = range(1, 13), range(3, 61)
FURTHEST_START = timedelta(days=366)
USUAL_RULES = HouseRules(first_round=3)


class StartField(forms.DateTimeField):
    def to_python(self, value: Any) -> datetime | None:
        try:
            return super().to_python(value)
        except ValidationError as error:
            if error.code != "ambiguous_timezone":
                raise
            raise ValidationError(_("The clocks change at that hour. Choose another time.")) from None


def require_good_start(starts_at: datetime | None, tournament: Tournament, weekly: bool) -> None:
    if weekly and not starts_at:
        raise ValidationError(_("A weekly event needs a start time."))
    now = timezone.now()
    if starts_at and starts_at != tournament.starts_at and not now < starts_at < now + FURTHEST_START:
        raise ValidationError(_("Choose a time in the next twelve months."))


class TournamentForm(LobbyForm):
    """A private lobby's options, and the event's own. Given the event, it edits them."""

    heats = forms.IntegerField(label=_("Games for each person"), min_value=HEATS[0], max_value=HEATS[-1])
    minutes = forms.IntegerField(label=_("Minutes a game"), min_value=MINUTES[0], max_value=MINUTES[-1])
    starts_at = StartField(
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
        self.tournament, own_group = tournament, tournament.group
        groups = [*groups, own_group] if own_group and own_group not in groups else groups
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

    def full_clean(self) -> None:
        """The start is read in the browser's time zone. Without scripts, the page is in the site's."""
        name = self.data.get("time_zone", "")
        zone = zone_named(name)
        with timezone.override(zone):
            super().full_clean()
        if name and not zone and self.data.get("starts_at"):
            message = _("Your device’s time zone, “%(zone)s”, is unknown. Change it, or leave this empty.")
            self.add_error("starts_at", message % {"zone": name[:64]})

    def clean_starts_at(self) -> datetime | None:
        starts_at: datetime | None = self.cleaned_data["starts_at"]
        if (stored := self.tournament.starts_at) and starts_at == stored.replace(second=0, microsecond=0):
            return stored  # the field shows no seconds
        require_good_start(starts_at, self.tournament, self.tournament.weekly)
        return starts_at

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
