"""A table as JSON: the snapshot that is stored with a game, and the whole table for other processes."""

from typing import Literal, NamedTuple

import msgspec

from games.engine import State

from .table import FeedEntry, Table

# Fields are stored by position, so raise this when one changes; a test insists. A snapshot of another version
# is ignored, and its game is rebuilt from the log. That forgets how long it has been paused, so convert them
# in a migration.
VERSION = 3


class Snapshot(NamedTuple):
    """The fields of a ``Table`` that have no column of their own."""

    state: State
    token: int
    since: float
    uncalled_since: tuple[float, ...]
    feed: tuple[FeedEntry, ...]
    nudged_at: float
    is_held: bool = False
    daily_turns: int = 0


_stored = msgspec.json.Decoder(tuple[Literal[3], Snapshot])
_whole = msgspec.json.Decoder(Table)


def dump(table: Table) -> str:
    return msgspec.json.encode((VERSION, [getattr(table, name) for name in Snapshot._fields])).decode()


def load(text: str) -> Snapshot | None:
    """None if the text is damaged, holds a value of the wrong type, or is of another version."""
    try:
        return _stored.decode(text)[1]
    except msgspec.DecodeError:
        return None


def dump_whole(table: Table) -> bytes:
    return msgspec.json.encode(table)


def load_whole(whole: bytes) -> Table | None:
    """None for what a process of another release has sent."""
    try:
        return _whole.decode(whole)
    except (msgspec.DecodeError, TypeError):
        return None
