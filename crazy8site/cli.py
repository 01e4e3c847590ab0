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
NEED_NO_DATABASE = {"check", "play", "replay", "simulate"}


class CommandLine(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        if commands_only:
            return super().main_help_text(commands_only)
        ours = {
            "serve": _("Run the site."),
            "demo": _("Fill an empty site with sample players and games, or remove them."),
            "backup": _("Save the whole site in one file, even while games are running."),
            "restore": _("Load a backup into SQLite or PostgreSQL."),
            "replay": _("Check game records and tell what happened in them."),
            "simulate": _("Play games between bots."),
            "play": _("Play your own bot on a site."),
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
        command = super().fetch_command(subcommand)
        wants_help = self.argv[1] == "help" or {"-h", "--help"} & set(self.argv)
        if not (wants_help or subcommand in NEED_NO_DATABASE):
            _prepare_database_for(subcommand)
        return command


def _prepare_database_for(subcommand: str) -> None:
    from .hosting import preparation  # slow to import, and some commands have no use for these
    from .hosting.backups import keys, moves

    moves.refuse_moved()
    if subcommand != "restore":
        keys.refuse_half_restored()
    if subcommand in NEED_TABLES:
        preparation.migrate()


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
