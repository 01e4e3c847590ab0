from typing import Any

from django.db import migrations
from django.db.models import Count, F


def fill(apps: Any, schema_editor: Any) -> None:
    lobbies, members, games = (
        apps.get_model("games", name).objects.using(schema_editor.connection.alias)
        for name in ("Lobby", "Member", "Game")
    )
    lobbies.exclude(title="").update(title_author=F("host"))
    for member in list(members.all()):
        position = members.filter(lobby=member.lobby_id, pk__lt=member.pk).count()
        members.filter(pk=member.pk).update(position=position)
    # The pace used to be stored for every game, but to count only for one person against bots.
    shared = games.filter(ended_at=None).annotate(people=Count("seats__user")).filter(people__gt=1)
    games.filter(pk__in=shared.values("pk")).update(pace="normal")


class Migration(migrations.Migration):
    dependencies = [("games", "0004_waiting_and_presence")]
    operations = [migrations.RunPython(fill)]
