"""The forms that open a table."""

from dataclasses import asdict, replace
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from accounts.models import BlockedWord
from accounts.text import tidy
from games.bots import LEVELS
from games.engine import PRESETS, HouseRules
from games.engine.house_rules import RANGES, SWITCHES
from games.engine.proof import CONTRIBUTION
from games.engine.state import MAX_PLAYERS, MIN_PLAYERS
from games.errors import Malformed
from games.narration.house_rules import RULE_LINES, RULE_NAMES

from .membership import PUBLIC_TURN_SECONDS

LENGTHS = (8, 5, 3)


def _numbers(values: Any, **options: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(choices=[(n, n) for n in values], coerce=int, **options)


class LobbyForm(forms.Form):
    """The preset and the length give the rules, unless ``custom`` says to read the six house rules."""

    title = forms.CharField(label=_("Title (optional)"), max_length=40, required=False)
    visibility = forms.ChoiceField(choices=[("public", _("Public")), ("private", _("Private"))])
    size = _numbers(range(MIN_PLAYERS, MAX_PLAYERS + 1), label=_("Seats"))
    preset = forms.ChoiceField(choices=[(key, key) for key in PRESETS])
    length = _numbers(LENGTHS)
    timer = forms.ChoiceField(
        label=_("Time for a turn"),
        required=False,
        choices=[("15", _("15 s")), ("30", _("30 s")), ("60", _("60 s")), ("none", _("No timer"))],
    )
    phrases_only = forms.BooleanField(label=_("Chat with one-tap phrases only, for children"), required=False)
    custom = forms.BooleanField(label=_("Set the house rules myself"), required=False)

    DEFAULTS = {
        "visibility": "public",
        "size": 4,
        "preset": "suit-only",
        "length": 8,
        "timer": str(PUBLIC_TURN_SECONDS),
        **asdict(HouseRules()),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, label in RULE_NAMES.items():
            options: dict[str, Any] = {"label": label, "help_text": RULE_LINES[name], "required": False}
            self.fields[name] = (
                forms.BooleanField(**options) if name in SWITCHES else _numbers(RANGES[name], **options)
            )

    def house_rule_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in RULE_NAMES]

    def clean_title(self) -> str:
        title = tidy(self.cleaned_data["title"])
        if BlockedWord.objects.found_in(title):
            raise ValidationError(_("That title holds a word that is not allowed here."))
        return title

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("visibility") == "public" and data.get("timer") == "none":
            self.add_error("timer", _("A public table needs a timer, so that nobody can hold it up."))

    def lobby_options(self) -> dict[str, Any]:
        data = self.cleaned_data
        public = data["visibility"] == "public"
        rules = replace(PRESETS[data["preset"]], first_round=data["length"])
        if data["custom"]:
            rules = replace(rules, **{name: data[name] for name in RULE_NAMES if data[name] != ""})
        usual_timer = PUBLIC_TURN_SECONDS if public else None
        return {
            "title": data["title"],
            "public": public,
            "size": data["size"],
            "rules": asdict(rules),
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
