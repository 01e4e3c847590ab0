"""Tags that every template can use without loading them."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from datetime import datetime
from typing import Any, NamedTuple

from django import template
from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext, gettext_lazy

from accounts import links
from accounts.person_keys import person_key
from accounts.preferences import PreferencesForm
from accounts.shared_links import parent_address
from games.engine import PRESETS, Event, HouseRules
from games.engine.cards import Card
from games.models import ChatMessage, PlayerGroup, Seat, Tournament
from games.models.program import API_LEVEL
from games.narration import advice, cards, events, feed, house_rules
from games.narration.duration import estimated_minutes
from games.play.table import TableEvent
from games.screens.hand import by_suit
from games.screens.region import region, render

register = template.Library()

LEVEL_NAMES = {
    "easy": gettext_lazy("Easy"),
    "normal": gettext_lazy("Normal"),
    "expert": gettext_lazy("Expert"),
}

register.filter("face", cards.face)
register.filter("rank_name", cards.rank_name)
register.filter("card_name", cards.card_name)
register.filter("shown_name", events.shown_name)
register.filter("parent_address", parent_address)
register.filter("person_key", person_key)
register.simple_tag(events.standings_heading)
register.filter("rules_name", house_rules.rules_name)


@register.filter
def name_tag(name: str) -> SafeString:
    """A player's name within a sentence, kept from translators and from turning the text around it."""
    return format_html('<bdi translate="no">{}</bdi>', events.shown_name(name))


@register.filter
def name_tags(names: Iterable[str]) -> SafeString:
    return SafeString(", ".join(map(name_tag, names)))


@register.filter
def suit_name(suit: str) -> str:
    return str(cards.SUIT_NAMES[suit])


@register.filter
def level_name(level: str) -> str:
    return str(gettext_lazy("Programmed") if level == API_LEVEL else LEVEL_NAMES[level])


@register.filter
def from_iso(moment: str) -> datetime:
    return datetime.fromisoformat(moment)


@register.filter
def phrase(code: str) -> str:
    return str(ChatMessage.Phrase(code).label)


@register.filter
def coaching(reason: str) -> str:
    return str(advice.SENTENCES[reason])


@register.filter
def percent(chance: float) -> int:
    return round(100 * chance)


@register.simple_tag
def levels() -> Iterable[tuple[str, Any]]:
    return LEVEL_NAMES.items()


@register.simple_tag
def notices_for(user: Any) -> SafeString:
    signed_in = getattr(user, "is_authenticated", False)  # an error page has no user at all
    notices = tuple(user.notices.select_related("sanction")) if signed_in else ()
    return SafeString(render(region("notices", notices=notices), get_language()))


@register.filter
def with_a_key(known: Iterable[Any]) -> list[Any]:
    """Of the names known in a place, those that can be tapped."""
    return [one for one in known or () if one.key]


@register.filter
def group_name(name: str) -> str:
    """A group has no name once its author has gone, or a moderator has removed it."""
    return name or str(PlayerGroup())


@register.filter
def event_name(name: str) -> str:
    return name or str(Tournament())


@register.filter
def clock_face(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


@register.filter
def points(value: float) -> str:
    """Only a tie at a table of five gives half a point. It is written alike in every language."""
    return f"{int(value) or ''}½" if value % 1 else str(int(value))


@register.simple_tag
def preferences_form(chosen: Iterable[tuple[str, Any]]) -> PreferencesForm:
    return PreferencesForm(initial=dict(chosen))


@register.simple_tag
def contact() -> str:
    return settings.CONTACT


@register.simple_tag(takes_context=True)
def why_unreachable(context: template.Context) -> str:
    return links.why_unreachable(context.get("request"))


@register.simple_tag
def page_version() -> str:
    return settings.PAGE_VERSION


class Preset(NamedTuple):
    key: str
    name: str
    explanation: str


@register.simple_tag
def presets() -> list[Preset]:
    return [
        Preset(key, str(house_rules.PRESET_NAMES[key]), str(house_rules.PRESET_LINES[key])) for key in PRESETS
    ]


@register.simple_tag
def minutes_for(preset: str, first_round: int, level: str = "") -> int:
    """For a table of four people, or with a ``level``, for one person and three such bots."""
    rules = replace(PRESETS[preset], first_round=first_round)
    return estimated_minutes(rules, bots=3, level=level) if level else estimated_minutes(rules)


@register.filter
def about_minutes(minutes: int) -> str:
    return gettext("About %(minutes)s min") % {"minutes": minutes}


class RuleRow(NamedTuple):
    name: str
    explanation: str
    value: bool | int
    is_usual: bool


@register.simple_tag
def rule_rows(rules: HouseRules) -> list[RuleRow]:
    usual = asdict(HouseRules())
    return [
        RuleRow(
            str(house_rules.RULE_NAMES[key]), str(house_rules.RULE_LINES[key]), value, value == usual[key]
        )
        for key, value in asdict(rules).items()
    ]


@register.simple_tag
def pictures(shown: str | Iterable[Card], wild: str = "", in_order: bool = False) -> SafeString:
    """Cards to look at. A text lists them with spaces; ``in_order`` sorts them as a hand."""
    listed = shown.split() if isinstance(shown, str) else list(shown)
    language = get_language()
    parts = (region("picture", card=c, wild=c[0] == wild) for c in (by_suit(listed) if in_order else listed))
    return SafeString("".join(render(part, language) for part in parts))


@register.simple_tag
def chips(shown: Iterable[Card]) -> SafeString:
    """Cards small enough to stand in a sentence."""
    return SafeString(" ".join([render(region("chip", card=card), get_language()) for card in shown]))


@register.simple_tag
def tell(event: Event, names: Sequence[str]) -> SafeString:
    return events.tell_in_html(event, names, chips(event.cards))


@register.simple_tag
def tell_line(
    line: Sequence[Event | TableEvent], by_me: bool, to_me: bool, name: str, target: str
) -> SafeString:
    """A line of the feed. ``name`` is who acted, and ``target`` is who it was done to."""
    played = chips([card for event in line if isinstance(event, Event) for card in event.cards])
    return SafeString(
        feed.tell_line(line, None if by_me else name_tag(name), None if to_me else name_tag(target), played)
    )


@register.filter
def why_unscored(reason: str) -> str:
    return str(Seat.Unscored(reason).label)
