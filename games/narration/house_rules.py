from dataclasses import replace

from django.utils.translation import gettext_lazy as _

from games.engine import PRESETS, HouseRules

PRESET_NAMES = {"suit-only": _("Suit only"), "suit-or-rank": _("Suit or rank")}
PRESET_LINES = {
    "suit-only": _("Follow suit or play your wild card, as the Québec rules are written."),
    "suit-or-rank": _("The same rank also fits, as in most Crazy Eights. About twice as quick."),
}
RULE_NAMES = {
    "match_rank": _("Same rank fits"),
    "wild_after_request": _("Wild card against a request"),
    "wild_keeps_action": _("Wild cards keep their action"),
    "jack_ends_turn": _("A jack’s penalty ends the turn"),
    "catch_penalty": _("Cards drawn when caught"),
    "first_round": _("First round"),
}
RULE_LINES = {
    "match_rank": _("A card of the top card’s rank may be played, unless a suit was requested."),
    "wild_after_request": _("Right after a request, a wild card of any suit may be played."),
    "wild_keeps_action": _("A wild 4, 2 or ace also reverses, makes the next player draw, or skips."),
    "jack_ends_turn": _("Whoever draws for the jack of clubs does not play afterwards."),
    "catch_penalty": _("The price of forgetting to call “Last card!”, from 1 to 5."),
    "first_round": _("Everyone starts in this round with that many cards, from 1 to 8."),
}
# Median turns of four normal bots (see docs/bots.md), at the few seconds a turn that people take.
_TURNS_FROM_ROUND = {"suit-only": {8: 700, 5: 320, 3: 130}, "suit-or-rank": {8: 330, 5: 150, 3: 55}}
_SECONDS_A_TURN = 4


def preset_of(rules: HouseRules) -> str | None:
    """The preset that these rules are, at any length."""
    return next(
        (key for key, p in PRESETS.items() if replace(p, first_round=rules.first_round) == rules), None
    )


def rules_name(rules: HouseRules) -> str:
    return str(PRESET_NAMES.get(preset_of(rules) or "", _("House rules")))


def estimated_minutes(preset: str, first_round: int) -> int:
    minutes = _TURNS_FROM_ROUND[preset][first_round] * _SECONDS_A_TURN / 60
    return round(minutes) if minutes < 10 else 5 * round(minutes / 5)
