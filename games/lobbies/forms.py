"""The forms that open a table."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from accounts.fields import TidyField
from accounts.models import BlockedWord
from games.bots import LEVELS
from games.editing_form import EditingForm
from games.engine import PRESETS, HouseRules
from games.engine.house_rules import RANGES, SWITCHES
from games.engine.proof import CONTRIBUTION
from games.engine.state import MAX_PLAYERS, MIN_PLAYERS
from games.errors import Malformed, lazy_format
from games.models import Lobby
from games.narration.house_rules import RULE_LINES, RULE_NAMES

from .membership import PUBLIC_TURN_SECONDS

LENGTHS = (8, 5, 3)  # the usual first rounds
# The preset and the length decide these two, so they have no field of their own to contradict those.
_CHOSEN_ELSEWHERE = ("match_rank", "first_round")
OTHER_RULES = tuple(name for name in RULE_NAMES if name not in _CHOSEN_ELSEWHERE)


def _numbers(values: Any, **options: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(choices=[(n, n) for n in values], coerce=int, **options)


def _rule_field(name: str) -> forms.Field:
    """Left blank, a house rule follows the preset."""
    choices: list[tuple[int, Any]] = (
        [(True, _("Yes")), (False, _("No"))] if name in SWITCHES else [(n, n) for n in RANGES[name]]
    )
    usual, *others = {getattr(preset, name) for preset in PRESETS.values()}
    blank = (
        _("Follows “What can be played”")
        if others
        else lazy_format(_("As usual (%(value)s)"), value=dict(choices)[usual])
    )
    return forms.TypedChoiceField(
        label=RULE_NAMES[name],
        help_text=RULE_LINES[name],
        choices=[("", blank), *choices],
        coerce=(lambda value: value == "True") if name in SWITCHES else int,
        required=False,
    )


def rule_choices(rules: HouseRules) -> dict[str, Any]:
    """The form's values that give these rules."""
    preset = next(key for key, usual in PRESETS.items() if usual.match_rank == rules.match_rank)
    differing = {
        n: getattr(rules, n) for n in OTHER_RULES if getattr(rules, n) != getattr(PRESETS[preset], n)
    }
    return {**dict.fromkeys(OTHER_RULES, ""), **differing, "preset": preset, "length": rules.first_round}


class LobbyForm(EditingForm):
    """A lobby's options. Given the lobby, it edits them, all but whether it is public."""

    title = TidyField(label=_("Title (optional)"), max_length=40, required=False)
    visibility = forms.ChoiceField(choices=[("public", _("Public")), ("private", _("Private"))])
    size = _numbers(range(MIN_PLAYERS, MAX_PLAYERS + 1), label=_("Seats"))
    preset = forms.ChoiceField(choices=[(key, key) for key in PRESETS])
    length = _numbers(reversed(RANGES["first_round"]))
    timer = forms.ChoiceField(
        label=_("Time for a turn"),
        required=False,
        choices=[("15", _("15 s")), ("30", _("30 s")), ("60", _("60 s")), ("none", _("No timer"))],
    )
    phrases_only = forms.BooleanField(label=_("Chat with one-tap phrases only, for children"), required=False)

    DEFAULTS = {
        "visibility": "public",
        "size": 4,
        "timer": str(PUBLIC_TURN_SECONDS),
        **rule_choices(HouseRules()),
    }
    FOR_FRIENDS = DEFAULTS | {"visibility": "private", "timer": "none", "length": LENGTHS[-1]}
    USUAL_LENGTHS = LENGTHS

    def __init__(
        self, data: Mapping[str, Any] | None, initial: dict[str, Any], lobby: Lobby | None = None
    ) -> None:
        if lobby:
            initial = {
                "title": lobby.title,
                "visibility": "public" if lobby.public else "private",
                "size": lobby.size,
                "timer": str(lobby.turn_seconds or "none"),
                "phrases_only": lobby.phrases_only,
                **rule_choices(lobby.house_rules),
            }
        super().__init__(data, initial=initial)
        self.fields["visibility"].disabled = bool(lobby)
        self.fields.update({name: _rule_field(name) for name in OTHER_RULES})

    def house_rule_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in OTHER_RULES]

    def has_unusual_rules(self) -> bool:
        """Whether anything is chosen among the rules that are folded away, so that they start unfolded."""
        is_usual_length = str(self["length"].value()) in map(str, LENGTHS)
        return not is_usual_length or any(
            field.value() not in (None, "") for field in self.house_rule_fields()
        )

    def clean_title(self) -> str:
        title: str = self.cleaned_data["title"]
        if BlockedWord.objects.found_in(title):
            raise ValidationError(_("That title holds a word that is not allowed here."))
        return title

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("visibility") == "public" and data.get("timer") == "none":
            self.add_error("timer", _("A public table needs a timer, so that nobody can hold it up."))

    def lobby_options(self) -> dict[str, Any]:
        """As fields of ``Lobby``."""
        data = self.cleaned_data
        public = data["visibility"] == "public"
        chosen = {name: data[name] for name in OTHER_RULES if data[name] != ""}
        usual_timer = PUBLIC_TURN_SECONDS if public else None
        return {
            "title": data["title"],
            "public": public,
            "size": data["size"],
            "rules": asdict(replace(PRESETS[data["preset"]], first_round=data["length"], **chosen)),
            "turn_seconds": int(data["timer"]) if data["timer"].isdecimal() else usual_timer,
            "phrases_only": data["phrases_only"],
        }

    def choices_to_remember(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "title" and value != ""}


def contribution_in(data: QueryDict) -> str:
    """A browser's share of the shuffle, or nothing if it sent none."""
    contribution = data.get("contribution", "")
    if contribution and not CONTRIBUTION.fullmatch(contribution):
        raise Malformed("contribution", _("A contribution is 32 lower-case hexadecimal digits."))
    return contribution


class BotGameForm(forms.Form):
    ticket = forms.SlugField(max_length=64, required=False)
    length = _numbers(LENGTHS, required=False, empty_value=8)
    preset = forms.ChoiceField(choices=[(key, key) for key in PRESETS], required=False)
    level = forms.ChoiceField(choices=[(level, level) for level in LEVELS], required=False)
