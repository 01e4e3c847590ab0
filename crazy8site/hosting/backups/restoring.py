"""Putting a backup's database and key in place of the site's. The backup may be from an older release."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

from django.core.management import CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.migrations.loader import MigrationLoader
from django.utils.translation import gettext as _

from crazy8site.hosting import preparation

from . import files, into_postgresql, keys, moves, postgresql_dumps, sqlite_files
from .writing import FIRST_MIGRATION

_SOURCE = "backup"


class Backup(NamedTuple):
    database: Path
    is_dump: bool
    secret_key: str  # empty if it holds none


def examine(file: Path, scratch: Path) -> Backup:
    """Refuses a file that this site cannot restore, before anything is changed."""
    details = {"file": file}
    unusable = CommandError(_("%(file)s is missing, damaged or not a Crazy 8 backup.") % details)
    if not file.is_file():
        raise unusable
    try:
        backup = _open(file, scratch)
    except BadZipFile:
        raise unusable from None
    except OSError as error:
        raise CommandError(
            _("Cannot read %(file)s: %(cause)s.") % {**details, "cause": error.strerror}
        ) from None

    if backup.is_dump and connection.vendor != "postgresql":
        raise CommandError(_("%(file)s is from PostgreSQL. Set DATABASE_URL to restore it.") % details)
    if not backup.is_dump and sqlite_files.ask(file, "PRAGMA quick_check") != [("ok",)]:
        raise unusable
    migrations = (postgresql_dumps if backup.is_dump else sqlite_files).migrations_in(backup.database)
    if FIRST_MIGRATION not in migrations:
        raise unusable
    if any(
        app in ("accounts", "games")
        for app, _name in migrations - MigrationLoader(None).disk_migrations.keys()
    ):
        raise CommandError(_("%(file)s comes from a newer release. Upgrade Crazy 8 first.") % details)
    if backup.secret_key and keys.key_in_environment() not in ("", backup.secret_key):
        message = _(
            "CRAZY8_SECRET_KEY is not the key in %(file)s, so everyone would be logged out. Unset it, here "
            "and for “serve”, and restore again: the site then uses the backup’s key."
        )
        raise CommandError(message % details)
    return backup


def restore(backup: Backup, scratch: Path) -> Path | None:
    """Returns the file that keeps the site's former key, if the backup brought another."""
    if backup.is_dump:
        preparation.refuse_wrong_encoding()
        with keys.changing_to(backup.secret_key) as former_key:
            postgresql_dumps.load(backup.database, scratch)
    elif connection.vendor == "postgresql":
        preparation.migrate()
        with _migrated_copy(backup.database, scratch), keys.changing_to(backup.secret_key) as former_key:
            into_postgresql.replace_every_table(_SOURCE)
    else:
        with (
            _migrated_copy(backup.database, scratch) as copy,
            keys.changing_to(backup.secret_key) as former_key,
        ):
            _become_the_database(copy)
    if connection.vendor == "postgresql":
        moves.mark_as_moved(preparation.database_name())
    preparation.migrate()
    return former_key


def _open(file: Path, scratch: Path) -> Backup:
    if postgresql_dumps.is_dump(file):
        return Backup(file, is_dump=True, secret_key="")
    if label := postgresql_dumps.label_of(file):
        return Backup(postgresql_dumps.unpack(file, scratch), is_dump=True, secret_key=label.secret_key)
    label = sqlite_files.label_of(file)
    return Backup(file, is_dump=False, secret_key=label.secret_key if label else "")


@contextmanager
def _migrated_copy(file: Path, scratch: Path) -> Iterator[Path]:
    """Django knows the copy as the database ``_SOURCE``."""
    copy = scratch / "copy"
    sqlite_files.copy(sqlite_files.readable(file, scratch), copy)
    source = {"ENGINE": "django.db.backends.sqlite3", "NAME": copy, "OPTIONS": {}}
    connections.settings[_SOURCE] = connections.settings[DEFAULT_DB_ALIAS] | source
    with closing(connections[_SOURCE]):
        call_command("migrate", database=_SOURCE, interactive=False, verbosity=0)
        yield copy


def _become_the_database(copy: Path) -> None:
    """Never opens the old database, which may be damaged."""
    connections.close_all()
    database = connection.settings_dict["NAME"]
    for suffix in ("-wal", "-shm"):  # SQLite would apply the old log to the new file
        Path(f"{database}{suffix}").unlink(missing_ok=True)
    files.put_in_place(copy, database)
