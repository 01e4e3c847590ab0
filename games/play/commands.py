"""What a browser may ask of a table.

A command is the fields of a form, URL-encoded, whether it comes as a POST or over the socket. The forms and
buttons that send them are in the templates: search for ``hx-post="command/"``.
"""

import re
from typing import Literal, NamedTuple, TypeAlias, cast, get_args
from urllib.parse import parse_qsl

from django.utils.translation import gettext_lazy as _

from games.engine.actions import TURN_VERBS, VERBS, Verb
from games.engine.cards import RANKS, SUITS, Cards
from games.engine.state import MAX_PLAYERS
from games.errors import Malformed, lazy_format
from games.models import Game

# What a player can do at a table besides the engine's moves.
TableVerb: TypeAlias = Literal[
    "leave", "come_back", "nudge", "hand_over", "pause", "resume", "end", "play_on", "pace", "ready"
]
TABLE_VERBS: tuple[TableVerb, ...] = get_args(TableVerb)

LONGEST_COMMAND = 1024

_CARD = f"[{RANKS}][{SUITS}]"
_PATTERNS = {
    "do": re.compile("|".join((*VERBS, *TABLE_VERBS))),
    "token": re.compile(r"[0-9]{1,18}"),
    "cards": re.compile(f"{_CARD}( {_CARD})*"),
    "suit": re.compile(f"[{SUITS}]"),
    "announce": re.compile("true|false"),
    "target": re.compile(f"[0-{MAX_PLAYERS - 1}]"),
    "pace": re.compile("|".join(Game.Pace.values)),
    "sent": re.compile(r"[0-9]{1,11}(\.[0-9]+)?"),
}
_REQUIRED: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(TURN_VERBS, ("token",)),
    "play": ("token", "cards"),
    "catch": ("target",),
    "nudge": ("target",),
    "hand_over": ("target",),
    "pace": ("pace",),
}


class Command(NamedTuple):
    """It never names its own seat: that comes from who sent it."""

    do: Verb | TableVerb
    token: int | None = None  # the turn that a play, draw or pass answers
    cards: Cards = ()
    suit: str | None = None  # requested with a wild card
    announce: bool = False
    target: int | None = None  # the seat to catch, to nudge, or to hand over to a bot
    pace: Game.Pace | None = None
    sent: float | None = None  # the server's time at the click, as the browser last knew it


def parse_command(text: str) -> Command:
    """Raises only ``Malformed``. Empty and unknown fields are ignored.

    This runs on the event loop at every move, where a Django form would cost as much as the move itself.
    """
    if len(text) > LONGEST_COMMAND:
        raise Malformed("too_long", _("That message is longer than the limit of 1,024 characters."))
    fields = dict(parse_qsl(text))
    required = ("do", *_REQUIRED.get(fields.get("do", ""), ()))
    for name, pattern in _PATTERNS.items():
        if (name in fields or name in required) and not pattern.fullmatch(fields.get(name, "")):
            message = _("The “%(field)s” in that message is not valid.")
            raise Malformed("bad_field", lazy_format(message, field=name))
    return Command(
        do=cast("Verb | TableVerb", fields["do"]),
        token=int(fields["token"]) if "token" in fields else None,
        cards=tuple(fields.get("cards", "").split()),
        suit=fields.get("suit"),
        announce=fields.get("announce") == "true",
        target=int(fields["target"]) if "target" in fields else None,
        pace=Game.Pace(fields["pace"]) if "pace" in fields else None,
        sent=float(fields["sent"]) if "sent" in fields else None,
    )
