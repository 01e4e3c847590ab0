"""Making a backup. Only a whole one that has been checked ever bears the name that was asked for."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.utils.translation import gettext as _

from crazy8site.hosting.preparation import database_name
from crazy8site.hosting.storage_faults import Fault, fault_behind

from . import files, keys, postgresql_dumps, sqlite_files
from .label import FOUNDING, Label

FIRST_MIGRATION = ("games", "0001_initial")  # a database without it holds no Crazy 8 site


class LastBackup(NamedTuple):
    file: str
    made_at: datetime


def write(file: Path) -> Label:
    """For the `backup` command. It replaces no file but an earlier backup of this site."""
    file = file.resolve()
    with _failures_explained(file), files.scratch_in(file.parent) as scratch:
        draft = scratch / "backup"
        if connection.vendor == "postgresql":
            label = _draft_from_postgresql(draft)
        elif (database := Path(connection.settings_dict["NAME"])).exists():
            label = _draft_from_sqlite(sqlite_files.readable(database, scratch), draft)
        else:
            raise _no_site()
        if file.exists() and not _may_replace(file, label):
            message = _("%(file)s exists, and is not an earlier backup of this site. Choose another name.")
            raise CommandError(message % {"file": file})
        _publish(draft, file)
    return label


def write_own(file: Path) -> None:
    """For a process that has the SQLite database open, and that chose the file's name itself."""
    with _failures_explained(file):
        file.parent.mkdir(mode=0o700, exist_ok=True)
        with files.scratch_in(file.parent) as scratch:
            _draft_from_sqlite(Path(connection.settings_dict["NAME"]), scratch / "backup")
            _publish(scratch / "backup", file)


def last_backup() -> LastBackup | None:
    if not (note := _note()).exists():
        return None
    return LastBackup(note.read_text(errors="replace"), datetime.fromtimestamp(note.stat().st_mtime, UTC))


def forget_last_backup() -> None:
    _note().unlink(missing_ok=True)


def _draft_from_sqlite(database: Path, draft: Path) -> Label:
    sqlite_files.copy(database, draft)
    if not sqlite_files.passes_full_check(draft):
        raise _damaged()
    if FIRST_MIGRATION not in sqlite_files.migrations_in(draft):
        raise _no_site()
    [(founded,)] = sqlite_files.ask(draft, FOUNDING)
    label = _label(founded, sqlite_files.ask(draft, keys.LATEST_SESSIONS))
    sqlite_files.add_label(draft, label)
    return label


def _draft_from_postgresql(draft: Path) -> Label:
    dump = draft.with_name("dump")
    postgresql_dumps.dump(dump)
    if FIRST_MIGRATION not in postgresql_dumps.migrations_in(dump):
        raise _no_site()
    with connection.cursor() as cursor:
        cursor.execute(FOUNDING)
        [(founded,)] = cursor.fetchall()
    label = _label(founded, keys.latest_sessions())
    postgresql_dumps.pack(dump, label, draft)
    return label


def _label(founded: object, latest_sessions: list[tuple[str]]) -> Label:
    """A shell that lacks the server's CRAZY8_SECRET_KEY must not pass another key off as the site's."""
    key = keys.present_key()
    return Label(str(founded), key if keys.is_the_sites(key, latest_sessions) else "")


def _may_replace(file: Path, label: Label) -> bool:
    if not file.is_file() or file == connection.settings_dict["NAME"] or sqlite_files.has_been_served(file):
        return False
    earlier = sqlite_files.label_of(file) or postgresql_dumps.label_of(file)
    return earlier is not None and label.supersedes(earlier)


def _publish(draft: Path, file: Path) -> None:
    files.put_in_place(draft, file)
    with suppress(OSError):  # the site's own disk may be full or read-only
        files.write_privately(_note(), str(file))


def _note() -> Path:
    return settings.DATA_DIR / "last-backup"


@contextmanager
def _failures_explained(file: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error, DatabaseError) as error:
        if fault_behind(error) is Fault.DAMAGED:
            raise _damaged() from error
        cause = error.strerror if isinstance(error, OSError) else str(error).partition("\n")[0]
        message = _("Cannot copy %(database)s to %(file)s: %(cause)s.")
        raise CommandError(message % {"database": database_name(), "file": file, "cause": cause}) from error


def _damaged() -> CommandError:
    message = _("%(database)s is damaged, so no backup was made. Keep the earlier ones.")
    return CommandError(message % {"database": database_name()})


def _no_site() -> CommandError:
    message = _(
        "There is no site to back up in %(database)s. Give this command the same settings as “serve”."
    )
    return CommandError(message % {"database": database_name()})
