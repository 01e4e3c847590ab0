"""Snapshots go from version 1, where a field was known by its position, to version 2, which names it."""

import json
from typing import Any

from django.db import migrations, models

STATE = (
    *("hands", "rounds", "pile", "stock", "turn", "suit", "announced", "could_hold", "direction"),
    *("penalty", "requested", "bound", "drew", "shuffles", "winner", "recent"),
)
ACTION = ("seat", "do", "cards", "suit", "announce", "target")
EVENT = ("kind", "seat", "cards", "suit", "number", "target")
TABLE_EVENTS = ("timed_out", "stood_in", "came_back", "sat_down", "paused", "resumed")
GAMES_AT_ONCE = 500


def converted(text: str) -> str:
    """A snapshot that cannot be read is left as it is, and its game is rebuilt from the log."""
    try:
        version, state, token, since, exposed, feed, _feed_count = json.loads(text)
        state = dict(zip(STATE, state, strict=True))
        state["recent"] = [dict(zip(ACTION, action, strict=True)) for action in state["recent"]]
        events = [dict(zip(EVENT, event, strict=True)) for event in feed]
    except (ValueError, TypeError):
        return text
    feed = [
        {"revision": 0, **({"kind": e["kind"], "seat": e["seat"]} if e["kind"] in TABLE_EVENTS else e)}
        for e in events
    ]
    snapshot = {
        "version": 2,
        "state": state,
        "token": token,
        "since": since,
        "exposed": exposed,
        "nudged_at": 0,
        "feed": feed,
    }
    return json.dumps(snapshot, separators=(",", ":")) if version == 1 else text


def convert_snapshots(apps: Any, schema_editor: Any) -> None:
    games, last = apps.get_model("games.Game").objects.using(schema_editor.connection.alias), 0
    while batch := list(
        games.filter(pk__gt=last).order_by("pk").values_list("pk", "snapshot")[:GAMES_AT_ONCE]
    ):
        with schema_editor.connection.cursor() as cursor:
            rows = [(converted(snapshot), pk) for pk, snapshot in batch]
            cursor.executemany("UPDATE games_game SET snapshot = %s WHERE lobby_id = %s", rows)
        last = batch[-1][0]


class Migration(migrations.Migration):
    dependencies = [("games", "0002_audit_log_is_final")]
    operations = [
        migrations.RenameField("auditentry", "deed", "action"),
        migrations.RemoveField("lobby", "starts_at_once"),
        migrations.AlterField(
            "game",
            "pace",
            models.CharField(
                choices=[("slow", "Slow"), ("normal", "Normal"), ("fast", "Fast"), ("instant", "Instant")],
                default="normal",
                max_length=7,
            ),
        ),
        migrations.RunPython(convert_snapshots),
    ]
