"""Release 1.0 remembered a "custom" box, which brought in all six house rules. The form now takes each alone."""

from typing import Any

from django.db import migrations

SWITCHES = ("match_rank", "wild_after_request", "wild_keeps_action", "jack_ends_turn")
NUMBERS = ("catch_penalty", "first_round")


def converted(remembered: dict[str, Any]) -> dict[str, Any]:
    choices = {
        name: value for name, value in remembered.items() if name not in ("custom", *SWITCHES, *NUMBERS)
    }
    if not remembered["custom"]:
        return choices
    by_rank = bool(remembered.get("match_rank"))
    usual = {
        "wild_after_request": by_rank,
        "wild_keeps_action": True,
        "jack_ends_turn": False,
        "catch_penalty": 2,
    }
    for name, value in usual.items():
        chosen = bool(remembered.get(name)) if name in SWITCHES else remembered.get(name) or value
        choices[name] = "" if chosen == value else chosen
    choices["preset"] = "suit-or-rank" if by_rank else "suit-only"
    choices["length"] = remembered.get("first_round") or choices.get("length")
    return choices


def convert_all(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("accounts", "User").objects.using(schema_editor.connection.alias)
    for user in users.filter(last_table_options__has_key="custom"):
        users.filter(pk=user.pk).update(last_table_options=converted(user.last_table_options))


class Migration(migrations.Migration):
    dependencies = [("accounts", "0008_devices")]
    operations = [migrations.RunPython(convert_all, migrations.RunPython.noop)]
