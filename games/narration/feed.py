"""The lines of the table's feed. One line tells a whole turn, and calls its reader "you"."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext_lazy

from games.engine import Event

from .cards import SUIT_NAMES
from .events import SENTENCES

if TYPE_CHECKING:
    from games.play.table import TableEvent

# What a player can do within a turn. Each follows "You" or a name, alone or in a list.
DEEDS: dict[str, Any] = {
    "timed_out": gettext_lazy("ran out of time"),
    "reshuffled": gettext_lazy("shuffled the pile"),
    "drew_penalty": ngettext_lazy("took %(number)d card", "took %(number)d cards", "number"),
    "drew": gettext_lazy("drew"),
    "passed": gettext_lazy("passed"),
    "played": gettext_lazy("played %(cards)s"),
    "announced": gettext_lazy("called “Last card!”"),
    "reversed": gettext_lazy("reversed play"),
    "cancelled": gettext_lazy("cancelled the penalty"),
    "new_round": gettext_lazy("reached round %(number)d"),
    "won": gettext_lazy("won the game"),
}
# What a turn does to another player: said of them, and said to them.
EFFECTS: dict[str, tuple[Any, Any]] = {
    "skipped": (gettext_lazy("%(target)s misses a turn."), gettext_lazy("You miss a turn.")),
    "threatened": (gettext_lazy("+%(number)d for %(target)s."), gettext_lazy("+%(number)d for you.")),
}
# The table's own events, said to the player that they are about.
_TO_ME: dict[str, Any] = {
    "stood_in": gettext_lazy("A bot stands in for you."),
    "came_back": gettext_lazy("You are back."),
    "sat_down": gettext_lazy("You took a seat."),
    "paused": gettext_lazy("You paused the game."),
    "resumed": gettext_lazy("You resumed the game."),
    "nudged": gettext_lazy("Everyone is waiting for you!"),
    "proposed_end": gettext_lazy("You want to end the game."),
    "refused_end": gettext_lazy("You want to keep playing, so the game goes on."),
}


def tell_line(
    events: "Sequence[Event | TableEvent]", name: str | None, target: str | None, cards: str
) -> str:
    """Tell one turn, one catch or one of the table's own events.

    ``name`` is who acted and ``target`` is who it was done to. None stands for the reader. The names, and
    ``cards`` for the cards played, are put in just as they are.
    """
    first = events[0]
    facts = {"name": name, "target": target, "cards": cards}
    if isinstance(first, Event) and first.kind == "caught":
        return _catch_sentence(name, target) % {**facts, "number": first.number}
    if first.kind not in DEEDS and first.kind not in EFFECTS:
        if name is None and first.kind in _TO_ME:
            return str(_TO_ME[first.kind])
        return str(SENTENCES[first.kind] % facts)
    deeds, effects = [], []
    for event in events:
        numbered = {**facts, "number": event.number if isinstance(event, Event) else 0}
        if event.kind in EFFECTS:
            effects.append(EFFECTS[event.kind][target is None] % numbered)
        else:
            deeds.append(DEEDS[event.kind] % numbered)
        if isinstance(event, Event) and event.suit:
            deeds.append(_("asked for %(suit)s") % {"suit": SUIT_NAMES[event.suit]})
    return " ".join([_sentence(name, deeds), *effects] if deeds else effects)


def speaks_to_me(kind: str) -> bool:
    """Whether a line that starts with this kind of event has a form for the player that it is about."""
    return kind in DEEDS or kind in EFFECTS or kind in _TO_ME or kind == "caught"


def _sentence(name: str | None, deeds: list[str]) -> str:
    *others, listed = deeds
    if others:
        listed = _("%(others)s and %(last)s") % {"others": ", ".join(others), "last": listed}
    sentence = _("You %(deeds)s.") if name is None else _("%(name)s %(deeds)s.")
    return (sentence % {"name": name, "deeds": listed}).replace("!”.", "!”").replace("».", "»")


def _catch_sentence(name: str | None, target: str | None) -> str:
    if name is None:
        return _("You caught %(target)s, who had not called “Last card!”: +%(number)d.")
    if target is None:
        return _("%(name)s caught you, as you had not called “Last card!”: +%(number)d.")
    return _("%(name)s caught %(target)s, who had not called “Last card!”: +%(number)d.")
