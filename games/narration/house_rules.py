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


def preset_of(rules: HouseRules) -> str | None:
    """The preset that these rules are, at any length."""
    return next(
        (key for key, p in PRESETS.items() if replace(p, first_round=rules.first_round) == rules), None
    )


def rules_name(rules: HouseRules) -> str:
    return str(PRESET_NAMES.get(preset_of(rules) or "", _("House rules")))
