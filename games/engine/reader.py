"""Reads a record as people save or type it."""

import json
from collections import Counter
from typing import Any
from unicodedata import normalize

from .actions import VERBS, Action
from .cards import DECK, SUITS, Card, Cards
from .house_rules import RANGES, SWITCHES, HouseRules
from .proof import Proof, flaw
from .record import FORMAT, Record
from .state import MAX_PLAYERS, MIN_PLAYERS, Position

MAX_RECORD_BYTES = 10_000_000
MAX_DEPTH = 50

_SPELLINGS = str.maketrans("♣♦♥♠", SUITS, "\ufe0f")


class MalformedRecord(ValueError):
    """The data is not a record. ``code`` names the fault and ``details`` say where it is."""

    def __init__(self, code: str, **details: object) -> None:
        super().__init__(f"{code}: {details}")
        self.code, self.details = code, details


def read_record(data: bytes) -> Record:
    """Parse a record and verify its proof, if it has one. Raises only ``MalformedRecord``."""
    fields = _object(_parse(data), "record")
    format_ = _text(_required(fields, "format"), "format")
    if format_.strip().lower() != FORMAT:
        raise MalformedRecord("format", value=_shown(format_), expected=FORMAT)
    players = tuple(_text(name, "players").strip() for name in _list(_required(fields, "players"), "players"))
    seats = len(players)
    if not MIN_PLAYERS <= seats <= MAX_PLAYERS:
        raise MalformedRecord("players", value=seats)
    moves = _list(_required(fields, "moves"), "moves")
    record = Record(
        players=players,
        seed=_text(_required(fields, "seed"), "seed"),
        rules=_rules(fields.get("rules")),
        position=None if fields.get("position") is None else _position(fields["position"], seats),
        proof=None if fields.get("deal_proof") is None else _proof(fields["deal_proof"]),
        moves=tuple(read_move(move, seats, f"moves[{index}]") for index, move in enumerate(moves)),
    )
    if record.proof and (code := "position" if record.position else flaw(record.proof, record.seed, seats)):
        raise MalformedRecord(f"proof_{code}")
    return record


def moves_made_by_others(data: bytes) -> set[int]:
    """The indexes of the moves that are marked with ``by``, in data that ``read_record`` accepts."""
    moves = _list(_object(_parse(data), "record")["moves"], "moves")
    return {index for index, move in enumerate(moves) if _object(move, "moves").get("by")}


def read_move(value: object, seats: int, where: str) -> Action:
    fields = _object(value, where)
    seat = _number(_required(fields, "seat", where), range(seats), f"{where}.seat")
    verb = _spelled(_required(fields, "do", where), f"{where}.do").lower()
    if verb not in VERBS:
        raise MalformedRecord("verb", where=f"{where}.do", value=_shown(verb))
    if verb == "catch":
        target = _number(_required(fields, "target", where), range(seats), f"{where}.target")
        return Action(seat, "catch", target=target)
    if verb != "play":
        return Action(seat, VERBS[VERBS.index(verb)])
    suit, announce = fields.get("suit"), fields.get("announce")
    return Action(
        seat,
        "play",
        _some_cards(_required(fields, "cards", where), f"{where}.cards"),
        None if suit is None else _suit(suit, f"{where}.suit"),
        announce is not None and _boolean(announce, f"{where}.announce"),
    )


def _parse(data: bytes) -> object:
    if len(data) > MAX_RECORD_BYTES:
        raise MalformedRecord("too_large", limit=MAX_RECORD_BYTES // 1_000_000)
    try:
        value = json.loads(data, object_pairs_hook=_without_repeats)
    except UnicodeDecodeError:
        raise MalformedRecord("not_text") from None
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise MalformedRecord("empty") from None
        found = error.doc[error.pos : error.pos + 1]
        if not (found.isprintable() or found in "\t\r\n"):
            raise MalformedRecord(
                "invisible", line=error.lineno, column=error.colno, value=f"U+{ord(found):04X}"
            ) from None
        raise MalformedRecord("not_json", line=error.lineno, column=error.colno, cause=error.msg) from None
    except RecursionError:
        raise MalformedRecord("too_deep", limit=MAX_DEPTH) from None
    except MalformedRecord:
        raise
    except ValueError:
        raise MalformedRecord("huge_number") from None
    _check_depth(value)
    return value


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        raise MalformedRecord("repeated_key", value=_shown(Counter(k for k, _ in pairs).most_common(1)[0][0]))
    return fields


def _check_depth(value: object) -> None:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for item in level
            if isinstance(item, dict | list)
            for child in (item.values() if isinstance(item, dict) else item)
        ]
        if not level:
            return
    raise MalformedRecord("too_deep", limit=MAX_DEPTH)


def _rules(value: object) -> HouseRules:
    chosen: dict[str, Any] = {}
    for key, setting in ({} if value is None else _object(value, "rules")).items():
        if key in SWITCHES:
            chosen[key] = _boolean(setting, f"rules.{key}")
        elif key in RANGES:
            chosen[key] = _number(setting, RANGES[key], f"rules.{key}")
        else:
            raise MalformedRecord("house_rule", value=_shown(key), known=", ".join([*SWITCHES, *RANGES]))
    return HouseRules(**chosen)


def _position(value: object, seats: int) -> Position:
    fields = _object(value, "position")
    hands, rounds, pile, stock, turn = (_required(fields, key, "position") for key in Position._fields)
    position = Position(
        tuple(_some_cards(hand, "position.hands") for hand in _list(hands, "position.hands")),
        tuple(_number(n, RANGES["first_round"], "position.rounds") for n in _list(rounds, "position.rounds")),
        _some_cards(pile, "position.pile"),
        _cards(stock, "position.stock"),
        _number(turn, range(seats), "position.turn"),
    )
    for key in ("hands", "rounds"):
        if len(getattr(position, key)) != seats:
            raise MalformedRecord("one_each", where=f"position.{key}", seats=seats)
    everything = Counter(card for cards in (*position.hands, position.pile, position.stock) for card in cards)
    card, copies = everything.most_common(1)[0]
    if copies > 2:
        raise MalformedRecord("third_copy", value=card)
    return position


def _proof(value: object) -> Proof:
    fields = _object(value, "deal_proof")
    hash_, secret, entries = (_required(fields, key, "deal_proof") for key in Proof._fields)
    where = "deal_proof.contributions"
    return Proof(
        _text(hash_, "deal_proof.hash").strip().lower(),
        _text(secret, "deal_proof.secret").strip().lower(),
        tuple(_text(entry, where).strip().lower() for entry in _list(entries, where)),
    )


def _some_cards(value: object, where: str) -> Cards:
    if cards := _cards(value, where):
        return cards
    raise MalformedRecord("no_cards", where=where)


def _cards(value: object, where: str) -> Cards:
    return tuple(_card(card, where) for card in _list(value, where))


def _card(value: object, where: str) -> Card:
    card = _spelled(value, where).replace("10", "T")
    if card not in DECK:
        raise MalformedRecord("card", where=where, value=_shown(value))
    return card


def _suit(value: object, where: str) -> str:
    suit = _spelled(value, where)
    if len(suit) != 1 or suit not in SUITS:
        raise MalformedRecord("suit", where=where, value=_shown(value))
    return suit


def _spelled(value: object, where: str) -> str:
    return "".join(normalize("NFKC", _text(value, where)).split()).upper().translate(_SPELLINGS)


def _required(fields: dict[str, object], key: str, where: str = "") -> object:
    if key not in fields:
        raise MalformedRecord("missing", where=f"{where}.{key}" if where else key)
    return fields[key]


def _object(value: object, where: str) -> dict[str, object]:
    if not isinstance(value, dict):
        raise MalformedRecord("not_object", where=where, value=_shown(value))
    # A key spelled exactly wins over one that only matches once tidied.
    tidy = {key.strip().lower(): item for key, item in value.items()}
    return {key: value.get(key, item) for key, item in tidy.items()}


def _list(value: object, where: str) -> list[object]:
    if not isinstance(value, list):
        raise MalformedRecord("not_list", where=where, value=_shown(value))
    return value


def _text(value: object, where: str) -> str:
    if not isinstance(value, str) or value != value.encode(errors="replace").decode():
        raise MalformedRecord("not_string", where=where, value=_shown(value))
    return value


def _boolean(value: object, where: str) -> bool:
    if not isinstance(value, bool):
        raise MalformedRecord("not_boolean", where=where, value=_shown(value))
    return value


def _number(value: object, allowed: range, where: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | float) or value not in allowed:
        raise MalformedRecord("number", where=where, value=_shown(value), low=allowed[0], high=allowed[-1])
    return int(value)  # some programs write 8 as 8.0


def _shown(value: object) -> str:
    """A short, printable quotation of a bad value."""
    text = json.dumps(value, ensure_ascii=False)
    return "".join(c if c.isprintable() else "?" for c in text[:40]) + ("…" if len(text) > 40 else "")
