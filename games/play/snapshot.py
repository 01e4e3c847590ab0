"""Tables as JSON, for the stored snapshot and for broadcasts between processes."""

import json
from dataclasses import asdict
from typing import Any

from games.engine import Action, Event, HouseRules, State

from .table import Player, Table

# Raise this when a field of State, Action, Event or Table changes. Older snapshots are then ignored,
# and their games rebuilt from the log.
VERSION = 1

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def dump_snapshot(table: Table) -> str:
    """All that has no column of its own."""
    state = table.state
    return _encode(
        [VERSION, state[2:], table.token, table.since, table.exposed, table.feed, table.feed_count]
    )


def load_snapshot(text: str, rules: HouseRules, seed: str) -> dict[str, Any] | None:
    """The fields of a Table that ``dump_snapshot`` kept, or None if they cannot be used."""
    try:
        version, state, token, since, exposed, feed, feed_count = _as_tuples(json.loads(text))
        if version != VERSION:
            return None
        return {
            "state": State(rules, seed, *state[:-1])._replace(recent=tuple(Action(*a) for a in state[-1])),
            "token": token,
            "since": since,
            "exposed": exposed,
            "feed": tuple(Event(*event) for event in feed),
            "feed_count": feed_count,
        }
    except (ValueError, TypeError):
        return None


def dump_table(table: Table) -> list[Any]:
    columns = table[: Table._fields.index("state")]
    return [_encode(columns), asdict(table.state.rules), table.state.seed, dump_snapshot(table)]


def load_table(data: list[Any]) -> Table | None:
    columns, rules, seed, snapshot = data
    if not (rest := load_snapshot(snapshot, HouseRules(**rules), seed)):
        return None
    table = Table(*_as_tuples(json.loads(columns)), **rest)
    return table._replace(players=tuple(Player(*player) for player in table.players))


def _as_tuples(items: list[Any]) -> tuple[Any, ...]:
    return tuple([_as_tuples(item) if type(item) is list else item for item in items])
