import sqlite3
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.utils.translation import gettext as _

from crazy8site.hosting import backups


class Command(BaseCommand):
    help = "Copy the SQLite database to a new file, even while games are running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        details = {"file": file, "folder": settings.DATA_DIR, "key": settings.SECRET_KEY_FILE}
        if connection.vendor != "sqlite":
            command = 'pg_dump --format=custom --file=FILE "$DATABASE_URL"'
            raise CommandError(
                _("This site uses PostgreSQL. Back it up with: %(command)s") % {"command": command}
            )
        details["database"] = connection.settings_dict["NAME"]
        try:
            if file.exists():
                raise CommandError(_("%(file)s already exists. Choose another name.") % details)
            backups.write(file)
        except backups.Damaged:
            message = _("%(database)s is damaged, so no backup was made. Keep the earlier ones.")
            raise CommandError(message % details) from None
        except backups.NoSite:
            message = _(
                "There is no site to back up in %(folder)s. Run “serve” first, or set CRAZY8_DATA_DIR."
            )
            raise CommandError(message % details) from None
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise CommandError(
                _("Cannot copy %(database)s to %(file)s: %(cause)s.") % {**details, "cause": cause}
            ) from error
        if options["verbosity"]:
            self.stdout.write(_("Saved the database in %(file)s") % details)
            if settings.SECRET_KEY_FILE.exists():
                self.stdout.write(
                    _("Keep a copy of %(key)s too: without it, everyone is logged out.") % details
                )
