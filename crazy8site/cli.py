"""The ``crazy8`` command, which is also ``manage.py``."""

import os
import signal
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError, ManagementUtility
from django.utils.translation import gettext as _

from . import __version__

# Someone may run these before the first `serve` has made the tables.
NEED_TABLES = {"changepassword", "createsuperuser", "demo", "resetlink"}


class CommandLine(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        if commands_only:
            return super().main_help_text(commands_only)
        ours = {
            "serve": _("Run the site."),
            "demo": _("Fill an empty site with sample players and games."),
            "backup": _("Copy the database to a file, even while games are running."),
            "restore": _("Load a backup into SQLite or PostgreSQL."),
            "replay": _("Check game records and tell what happened in them."),
            "simulate": _("Play games between bots."),
            "resetlink": _("Print a link with which a player chooses a new password."),
            "createsuperuser": _("Make an admin."),
        }
        program = {"program": self.prog_name}
        return "\n".join(
            [
                _("Usage: %(program)s COMMAND [OPTIONS]") % program,
                "",
                *(f"  {name:17}{purpose}" for name, purpose in ours.items()),
                "",
                _("“%(program)s COMMAND --help” gives a command’s options.") % program,
                _("Django’s commands work too: “%(program)s help --commands” lists them.") % program,
            ]
        )

    def fetch_command(self, subcommand: str) -> BaseCommand:
        if subcommand in NEED_TABLES and self.argv[1] != "help" and not {"-h", "--help"} & set(self.argv):
            from .hosting.preparation import migrate  # slow to import, and most commands have no use for it

            migrate()
        return super().fetch_command(subcommand)


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        print(f"crazy8 {__version__}")
        return
    try:
        import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "crazy8site.settings"))
        CommandLine(sys.argv).execute()
    except (CommandError, ImproperlyConfigured) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
