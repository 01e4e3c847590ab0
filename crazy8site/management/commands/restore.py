from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db.migrations.loader import MigrationLoader
from django.utils.translation import gettext as _

from accounts.models import User
from crazy8site.hosting import backups, preparation


class Command(BaseCommand):
    help = "Load a file written by `backup` into this site's database, be it SQLite or PostgreSQL."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help=_("Discard what the database holds now."))

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        details = {"file": file, "database": preparation.database_name()}
        migrations = backups.migrations_in(file)
        if not (migrations and backups.is_intact(file)):
            raise CommandError(_("%(file)s is missing, damaged or not a Crazy 8 backup.") % details)
        if migrations - MigrationLoader(None).disk_migrations.keys():
            raise CommandError(_("%(file)s comes from a newer release. Upgrade Crazy 8 first.") % details)
        with (
            preparation.claim_database(shared=False, refusal=_("Stop the site before restoring a backup.")),
            preparation.failures_explained(),
        ):
            if not replace:
                preparation.migrate()
                if User.objects.exists():
                    message = _("%(database)s already has players. To discard them, add --replace.")
                    raise CommandError(message % details)
            backups.restore(file)
        if options["verbosity"]:
            self.stdout.write(_("Restored %(file)s into %(database)s") % details)
