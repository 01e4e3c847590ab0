"""What a browser may ask of a table, whether over a socket or an ordinary request."""

import json
from typing import NamedTuple

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from games.engine.actions import TURN_VERBS, VERBS
from games.engine.cards import DECK, SUITS, Cards
from games.engine.state import MAX_PLAYERS
from games.errors import Malformed, lazy_format

LONGEST_COMMAND = 1024
TABLE_VERBS = ("leave", "come_back", "hand_over", "pause", "resume", "end", "play_on", "pace")
HEARTBEAT = "pong"
_CARDS = frozenset(DECK)


class Command(NamedTuple):
    """It never names its own seat: that comes from who sent it."""

    do: str
    token: int | None = None
    cards: Cards = ()
    suit: str | None = None
    announce: bool = False
    target: int | None = None
    value: str = ""
    sent: float | None = None  # the server's time as the browser last knew it


def parse_command(text: str | None) -> Command:
    """Raises only ``Malformed``."""
    if text is None:
        raise Malformed("binary", _("Messages must be text."))
    if len(text) > LONGEST_COMMAND:
        raise Malformed("too_long", _("That message is longer than the limit of 1,024 characters."))
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise Malformed("not_json", _("That message is not a JSON object."))
    command = Command._make(fields.get(key, Command._field_defaults.get(key)) for key in Command._fields)
    if field := _first_bad_field(command):
        raise Malformed(
            "bad_field", lazy_format(_("The “%(field)s” in that message is not valid."), field=field)
        )
    return command._replace(cards=tuple(command.cards))


def _first_bad_field(command: Command) -> str | None:
    do, token, cards, suit, announce, target, value, sent = command
    if do not in (*VERBS, *TABLE_VERBS, HEARTBEAT):
        return "do"
    if type(token) is not int and (token is not None or do in TURN_VERBS):
        return "token"
    if not isinstance(cards, list | tuple) or (do == "play") != bool(cards):
        return "cards"
    if not all(type(card) is str and card in _CARDS for card in cards):
        return "cards"
    if suit not in (None, *SUITS):
        return "suit"
    if type(announce) is not bool:
        return "announce"
    if do in ("catch", "hand_over") and not (type(target) is int and 0 <= target < MAX_PLAYERS):
        return "target"
    if type(value) is not str or (do == "pace" and value not in settings.BOT_PAUSES):
        return "value"
    if sent is not None and not (type(sent) in (int, float) and 0 <= sent < 1e11):
        return "sent"
    return None
