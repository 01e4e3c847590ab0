from collections.abc import Iterable, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext_lazy

from games.engine import Event

from .cards import SUIT_NAMES, card_name

if TYPE_CHECKING:
    from games.engine.actions import EventKind
    from games.play.table import TableEventKind

_REQUEST = gettext_lazy("%(name)s plays %(cards)s and asks for %(suit)s.")
SENTENCES: "dict[EventKind | TableEventKind, Any]" = {
    "played": gettext_lazy("%(name)s plays %(cards)s."),
    "drew": gettext_lazy("%(name)s draws a card."),
    "drew_penalty": ngettext_lazy(
        "%(name)s takes %(number)d penalty card.", "%(name)s takes %(number)d penalty cards.", "number"
    ),
    "passed": gettext_lazy("%(name)s passes."),
    "announced": gettext_lazy("%(name)s calls “Last card!”"),
    "caught": ngettext_lazy(
        "%(name)s catches %(target)s, who draws %(number)d card.",
        "%(name)s catches %(target)s, who draws %(number)d cards.",
        "number",
    ),
    "skipped": gettext_lazy("%(name)s misses a turn."),
    "reversed": gettext_lazy("Play changes direction."),
    "threatened": gettext_lazy("%(name)s must answer or draw %(number)d."),
    "cancelled": gettext_lazy("%(name)s cancels the penalty."),
    "reshuffled": gettext_lazy("The pile is shuffled into a new stock."),
    "new_round": gettext_lazy("%(name)s starts round %(number)d."),
    "won": gettext_lazy("%(name)s wins the game!"),
    # The table's own events
    "stood_in": gettext_lazy("A bot stands in for %(name)s."),
    "came_back": gettext_lazy("%(name)s is back."),
    "sat_down": gettext_lazy("%(name)s took a seat."),
    "link_made": gettext_lazy("A link back to %(name)s’s seat has been made."),
    "seat_moved": gettext_lazy("%(name)s’s seat moves to another device."),
    "paused": gettext_lazy("%(name)s paused the game."),
    "resumed": gettext_lazy("%(name)s resumed the game."),
    "nudged": gettext_lazy("Everyone is waiting for %(name)s."),
    "proposed_end": gettext_lazy("%(name)s wants to end the game."),
    "refused_end": gettext_lazy("%(name)s wants to keep playing, so the game goes on."),
}


def shown_name(name: str) -> str:
    return name or _("Anonymous")


def tell(event: Event, names: Sequence[str]) -> str:
    return _fill(event, [shown_name(name) for name in names], ", ".join(map(card_name, event.cards)))


def tell_in_html(event: Event, names: Sequence[str], cards: SafeString) -> SafeString:
    """``cards`` stands for the event's cards. The sentences themselves hold no markup."""
    return SafeString(_fill(event, [escape(shown_name(name)) for name in names], cards))


def _fill(event: Event, names: Sequence[str], cards: str) -> str:
    sentence: str = (_REQUEST if event.suit else SENTENCES[event.kind]) % {
        "name": names[event.seat],
        "target": "" if event.target is None else names[event.target],
        "cards": cards,
        "suit": SUIT_NAMES[event.suit] if event.suit else "",
        "number": event.number,
    }
    return sentence


def standings_heading(heats: Iterable[int]) -> list[str | float]:
    """For the rows of ``Standing.as_row``."""
    fixed = [_("Place"), _("Player"), _("Points"), _("First places"), _("Rivals’ points")]
    return [*fixed, *(_("Heat %(heat)s") % {"heat": heat} for heat in heats)]
