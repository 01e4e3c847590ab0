"""An event's options."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from games.engine import HouseRules
from games.lobbies.forms import LobbyForm
from games.models import Lobby, PlayerGroup, Tournament
from games.scheduling.forms import StartForm

HEATS, MINUTES = range(1, 13), range(3, 61)
USUAL_RULES = HouseRules(first_round=3)


class TournamentForm(StartForm, LobbyForm):
    """A private lobby's options, and the event's own. Given the event, it edits them."""

    heats = forms.IntegerField(label=_("Games for each person"), min_value=HEATS[0], max_value=HEATS[-1])
    minutes = forms.IntegerField(label=_("Minutes a game"), min_value=MINUTES[0], max_value=MINUTES[-1])
    group = forms.TypedChoiceField(
        label=_("Count its games in a group"), coerce=int, required=False, empty_value=None
    )

    def __init__(self, data: QueryDict | None, groups: Sequence[PlayerGroup], tournament: Tournament) -> None:
        self.scheduled, own_group = tournament, tournament.group
        groups = [*groups, own_group] if own_group and own_group not in groups else groups
        rules = tournament.rules or asdict(USUAL_RULES)
        options = {"turn_seconds": tournament.turn_seconds, "phrases_only": tournament.phrases_only}
        super().__init__(data, {}, Lobby(title=tournament.name, public=False, rules=rules, **options))
        self.initial.update(heats=tournament.heats, minutes=tournament.game_seconds // 60)
        self.initial.update(starts_at=tournament.starts_at, group=tournament.group_id)
        fields: dict[str, Any] = self.fields
        fields["size"].disabled = fields["title"].required = fields["timer"].required = True
        fields["starts_at"].required = False
        fields["starts_at"].help_text = _("Leave it empty to start when you say.")
        fields["title"].label = _("The event’s name")
        fields["timer"].choices = [choice for choice in fields["timer"].choices if choice[0] != "none"]
        fields["group"].choices = [("", _("No")), *((group.pk, str(group)) for group in groups)]
        self.has_groups = bool(groups)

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
