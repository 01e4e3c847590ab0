from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from django.db.models import Count, Max
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from crazy8site.hosting import preparation
from crazy8site.hosting.backups import automatic, files, keys, restoring, writing
from crazy8site.hosting.locks import LockTaken, folder_lock


class Command(BaseCommand):
    help = "Bring back the database and the secret key from a file written by `backup`."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help=_("Discard what the database holds now."))

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        details = {"file": file, "database": preparation.database_name(), "key": settings.SECRET_KEY_FILE}
        with preparation.failures_explained(), files.scratch_in(settings.DATA_DIR) as scratch:
            backup = restoring.examine(file, scratch)
            with _site_stopped():
                if not replace:
                    preparation.migrate()
                    if User.objects.exists():
                        message = _("%(database)s already has players. To discard them, add --replace.")
                        raise CommandError(message % details)
                former_site = automatic.back_up_before_restoring() if replace else None
                former_key = restoring.restore(backup, scratch)
                writing.forget_last_backup()
                found = User.objects.aggregate(players=Count("pk"), latest=Max("last_seen"))
                everyone_stays = keys.signed(keys.present_key(), keys.latest_sessions())

        if options["verbosity"]:
            self.stdout.write(_("Restored %(file)s into %(database)s") % details)
            if found["players"]:
                found["latest"] = f"{timezone.localtime(found['latest']):%Y-%m-%d %H:%M}"
                self.stdout.write(_("Players: %(players)d. Latest visit: %(latest)s") % found)
            if former_site:
                self.stdout.write(_("The site that it replaced is kept in %(file)s") % {"file": former_site})
            if not backup.secret_key and everyone_stays:
                self.stdout.write(
                    _("This backup holds no secret key, so the site keeps the one that it has.")
                )
            if backup.secret_key and not keys.key_in_environment():
                self.stdout.write(_("Its secret key is in %(key)s. Leave CRAZY8_SECRET_KEY unset.") % details)
            if former_key:
                self.stdout.write(_("The key that it replaced is kept in %(file)s") % {"file": former_key})
        if not everyone_stays:
            message = _(
                "This backup holds no secret key, so everyone will be logged out and guests will lose their "
                "games. To prevent that, copy the old site’s secret-key file to %(key)s, or set the same "
                "CRAZY8_SECRET_KEY, before you start the site."
            )
            self.stderr.write(message % details)


@contextmanager
def _site_stopped() -> Iterator[None]:
    refusal = _("Stop the site before restoring a backup.")
    with preparation.claim_database(shared=False, refusal=refusal), ExitStack() as held:
        if connection.vendor == "postgresql":  # the SQLite site that is moving there must have stopped too
            try:
                held.enter_context(folder_lock("serving", wait=False))
            except LockTaken:
                raise CommandError(refusal) from None
        yield
