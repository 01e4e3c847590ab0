"""Everyone keeps their name as their display name. Skeletons are worked out again, with more look-alikes."""

from typing import Any

from django.db import migrations
from django.db.models import F

from accounts.text import skeleton


def fill(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("accounts.User").objects.using(schema_editor.connection.alias)
    users.update(display_name=F("username"), display_key=F("name_key"))
    for pk, name, stored in list(users.values_list("pk", "username", "name_skeleton")):
        if skeleton(name) != stored:
            users.filter(pk=pk).update(name_skeleton=skeleton(name))


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_display_names")]
    operations = [migrations.RunPython(fill)]
