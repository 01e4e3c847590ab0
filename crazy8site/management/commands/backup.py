from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand
from django.utils.translation import gettext as _

from crazy8site.hosting.backups import writing


class Command(BaseCommand):
    help = "Save the database and the secret key in one file, even while games are running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if not writing.write(file).secret_key:
            message = _(
                "Saved the database in %(file)s, but not the secret key, without which everyone is logged "
                "out. Give this command the same CRAZY8_SECRET_KEY and CRAZY8_DATA_DIR as “serve”."
            )
            self.stderr.write(message % {"file": file})
        elif options["verbosity"]:
            self.stdout.write(_("Saved the database and the secret key in %(file)s") % {"file": file})
