"""What a seat asks for, what then happens in public, and why a request can be turned down."""

from typing import Literal, NamedTuple, TypeAlias

from .cards import Cards

Verb: TypeAlias = Literal["play", "draw", "pass", "announce", "catch"]
VERBS: tuple[Verb, ...] = ("play", "draw", "pass", "announce", "catch")
TURN_VERBS: tuple[Verb, ...] = ("play", "draw", "pass")

EventKind: TypeAlias = Literal[
    "played",  # with its cards, and the suit if one was requested
    "drew",  # number: the cards that came
    "drew_penalty",  # number: the cards that came
    "passed",
    "announced",
    "caught",  # target: the seat that was caught; number: the cards it drew
    "skipped",
    "reversed",
    "threatened",  # number: the penalty that waits for the seat
    "cancelled",
    "reshuffled",
    "new_round",  # number: the round
    "won",
]


class Action(NamedTuple):
    """One move. ``cards``, ``suit`` and ``announce`` belong to a play, ``target`` to a catch."""

    seat: int
    do: Verb
    cards: Cards = ()
    suit: str | None = None
    announce: bool = False
    target: int | None = None


class Event(NamedTuple):
    """Something that everyone at the table sees. It never names a hidden card."""

    kind: EventKind
    seat: int
    cards: Cards = ()
    suit: str | None = None
    number: int = 0
    target: int | None = None


class Refusal(Exception):
    """A well-formed action that the rules forbid. ``code`` names the rule."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code
