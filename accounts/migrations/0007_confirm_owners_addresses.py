from typing import Any

from django.db import migrations


def confirm(apps: Any, schema_editor: Any) -> None:
    """Confirms the addresses given to createsuperuser.

    One typed at sign-up is primary from the start, and still needs its link: it may be a stranger's.
    """
    database = schema_editor.connection.alias
    owners = apps.get_model("accounts.User").objects.using(database).filter(is_superuser=True)
    addresses = apps.get_model("account.EmailAddress").objects.using(database)
    for owner in owners.exclude(email="").exclude(pk__in=addresses.filter(primary=True).values("user")):
        confirmed = {"verified": True, "primary": True}
        addresses.update_or_create(user=owner, email=owner.email.lower(), defaults=confirmed)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0006_notices_about_groups_and_events"),
        ("account", "0009_emailaddress_unique_primary_email"),
    ]
    run_before = [("accounts", "0008_devices")]
    operations = [migrations.RunPython(confirm, migrations.RunPython.noop)]
