from typing import Any

from django.db import migrations
from django.db.models import Count, F
from django.db.models.functions import Greatest


def take_back_wins(apps: Any, schema_editor: Any) -> None:
    """A game that a bot finished for someone used to count among their wins."""
    seats, careers = (
        apps.get_model("games", name).objects.using(schema_editor.connection.alias)
        for name in ("Seat", "Career")
    )
    won_for_them = seats.filter(game__status="won", place=1, stand_in=True, user__isnull=False)
    for row in won_for_them.order_by().values("user").annotate(wins=Count("pk")):
        careers.filter(user=row["user"]).update(wins=Greatest(F("wins") - row["wins"], 0))


class Migration(migrations.Migration):
    dependencies = [("games", "0008_daily_deal_and_practice")]
    operations = [migrations.RunPython(take_back_wins)]
