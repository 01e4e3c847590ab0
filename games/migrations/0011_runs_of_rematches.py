from typing import Any

from django.db import migrations


def link_to_first_of_run(apps: Any, schema_editor: Any) -> None:
    """Gives earlier rematches a running score. Each has a higher id than the lobby before it."""
    lobbies = apps.get_model("games", "Lobby").objects.using(schema_editor.connection.alias)
    first_of: dict[int, int] = {}
    for earlier, rematch in list(lobbies.exclude(rematch=None).order_by("pk").values_list("pk", "rematch")):
        first_of[rematch] = first_of.pop(earlier, earlier)
        lobbies.filter(pk=rematch).update(first_of_run=first_of[rematch])


class Migration(migrations.Migration):
    dependencies = [("games", "0010_groups_events_and_displays")]
    operations = [migrations.RunPython(link_to_first_of_run)]
