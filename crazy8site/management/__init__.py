"""Django's `migrate` imports this before it starts, whichever command calls it."""

from django.apps import apps
from django.db.models.signals import pre_migrate

from crazy8site.hosting.backups.automatic import back_up_before_migrating

# The signal is sent once for each app, and one backup is enough.
pre_migrate.connect(back_up_before_migrating, sender=apps.get_app_config("games"))
