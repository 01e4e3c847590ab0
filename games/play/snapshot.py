"""A table as JSON: the snapshot that is stored with a game, and the whole table for other processes."""

import json
from dataclasses import asdict
from functools import lru_cache
from typing import Any, NamedTuple, get_args

from games.engine import Action, Event, HouseRules, State
from games.models import Game

from .table import FeedEntry, Player, Table, TableEvent, TableEventKind
from .type_checks import check_for

# Raise this when a stored field changes; a test insists. A snapshot of another version is ignored, and its
# game is rebuilt from the log. That forgets how long it has been paused, so convert them in a migration.
VERSION = 2

_TABLE_EVENT_KINDS = get_args(TableEventKind)
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Snapshot(NamedTuple):
    """The fields of a ``Table`` that have no column of their own."""

    state: State
    token: int
    since: float
    exposed: tuple[float, ...]
    feed: tuple[FeedEntry, ...]
    nudged_at: float


def dump(table: Table) -> str:
    state = table.state._asdict()
    del state["rules"], state["seed"]  # they have columns
    state["recent"] = [_fields_set(action) for action in table.state.recent]
    return _encode(
        {
            "version": VERSION,
            "state": state,
            "token": table.token,
            "since": table.since,
            "exposed": table.exposed,
            "nudged_at": table.nudged_at,
            "feed": [{"revision": entry.revision, **_fields_set(entry.event)} for entry in table.feed],
        }
    )


def load(text: str, rules: HouseRules, seed: str) -> Snapshot | None:
    """None if the text is damaged, holds a value of the wrong type, or is of another version."""
    try:
        stored = json.loads(text, object_hook=_with_tuples)
        if stored["version"] != VERSION:
            return None
        recent = tuple(Action(**fields) for fields in stored["state"].pop("recent"))
        snapshot = Snapshot(
            state=State(rules=rules, seed=seed, recent=recent, **stored["state"]),
            token=stored["token"],
            since=stored["since"],
            exposed=stored["exposed"],
            nudged_at=stored["nudged_at"],
            feed=tuple(_feed_entry(**fields) for fields in stored["feed"]),
        )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None
    return snapshot if check_for(Snapshot)(snapshot) else None


def dump_whole(table: Table) -> dict[str, Any]:
    """Everything, as plain values that the channel layer can carry."""
    return {
        "id": table.id,
        "kind": table.kind.value,
        "public": table.public,
        "in_group": table.in_group,
        "shared": table.shared,
        "turn_seconds": table.turn_seconds,
        "players": [player._asdict() for player in table.players],
        "status": table.status.value,
        "pace": table.pace.value,
        "revision": table.revision,
        "move_count": table.move_count,
        "rules": asdict(table.state.rules),
        "seed": table.state.seed,
        "snapshot": dump(table),
    }


def load_whole(whole: dict[str, Any]) -> Table | None:
    if not (snapshot := load(whole["snapshot"], HouseRules(**whole["rules"]), whole["seed"])):
        return None
    return Table(
        id=whole["id"],
        kind=Game.Kind(whole["kind"]),
        public=whole["public"],
        in_group=whole["in_group"],
        shared=whole["shared"],
        turn_seconds=whole["turn_seconds"],
        players=tuple(Player(**fields) for fields in whole["players"]),
        status=Game.Status(whole["status"]),
        pace=Game.Pace(whole["pace"]),
        revision=whole["revision"],
        move_count=whole["move_count"],
        **snapshot._asdict(),
    )


@lru_cache(maxsize=4096)  # each is stored again with every move until it leaves the feed
def _fields_set(item: Action | Event | TableEvent) -> dict[str, Any]:
    """Its fields by name, less those that hold their default."""
    defaults = item._field_defaults
    return {name: value for name, value in item._asdict().items() if value != defaults.get(name, ...)}


def _feed_entry(revision: int, **event: Any) -> FeedEntry:
    return FeedEntry(revision, TableEvent(**event) if event["kind"] in _TABLE_EVENT_KINDS else Event(**event))


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: _as_tuple(value) for name, value in fields.items()}


def _as_tuple(value: Any) -> Any:
    return tuple([_as_tuple(item) for item in value]) if type(value) is list else value
