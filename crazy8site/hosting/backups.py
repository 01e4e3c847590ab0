"""A backup is an SQLite file. It can be restored into either database."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.models import Model

from . import preparation
from .storage_faults import Fault, fault_behind

_SOURCE = "backup"
_ROWS_AT_ONCE = 2000


class Damaged(Exception):
    pass


class NoSite(Exception):
    pass


def write(file: Path) -> None:
    """Only a whole copy that has passed SQLite's full check ever bears the name."""
    if not (database := connection.settings_dict["NAME"]).exists():
        raise NoSite
    try:
        with _copy_of(database, inside=file.parent) as copy:
            with _open(copy) as checker:
                if checker.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
                    raise Damaged
            if not migrations_in(copy):
                raise NoSite
            copy.rename(file)
    except sqlite3.Error as error:
        if fault_behind(error) is Fault.DAMAGED:
            raise Damaged from error
        raise


def migrations_in(file: Path) -> set[tuple[str, str]]:
    """Ours only. Empty unless the file holds a Crazy 8 site."""
    return set(_ask(file, "SELECT app, name FROM django_migrations WHERE app IN ('accounts', 'games')"))


def is_intact(file: Path) -> bool:
    return _ask(file, "PRAGMA quick_check") == [("ok",)]


def restore(file: Path) -> None:
    """Replace everything in the site's database. The backup may be from an older release."""
    with connection.wrap_database_errors, _copy_of(file, inside=settings.DATA_DIR) as copy:
        if connection.vendor == "sqlite":
            _become_the_database(copy)
        else:
            _load_into_postgresql(copy)


def _open(file: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True))


def _ask(file: Path, query: str) -> list[Any]:
    try:
        with _open(file) as database:
            return database.execute(query).fetchall()
    except sqlite3.Error:
        return []


@contextmanager
def _copy_of(source: Path, inside: Path) -> Iterator[Path]:
    """One moment's state, write-ahead log included, which copying the file would not give."""
    with tempfile.TemporaryDirectory(dir=inside, prefix=".crazy8-") as folder:
        copy = Path(folder, "copy")
        copy.touch(mode=0o600)  # it holds every hand and every session
        with _open(_readable(source, Path(folder))) as reader, closing(sqlite3.connect(copy)) as writer:
            reader.backup(writer)
            writer.execute("PRAGMA journal_mode=DELETE")  # so that reading it leaves no files beside it
        yield copy


def _readable(database: Path, scratch: Path) -> Path:
    """The database itself, or a copy of its files in ``scratch`` if its disk is full or read-only.

    To read one that no server has open, SQLite must first write an index of the log beside it.
    """
    with suppress(sqlite3.OperationalError), _open(database) as reader:
        reader.execute("PRAGMA schema_version")
        return database
    files = [file for file in (database, Path(f"{database}-wal")) if file.exists()]
    changed_at = [file.stat().st_mtime_ns for file in files]
    for file, name in zip(files, ("source", "source-wal"), strict=False):
        shutil.copyfile(file, scratch / name)
    is_still = changed_at == [file.stat().st_mtime_ns for file in files]
    return scratch / "source" if is_still else database


def _become_the_database(copy: Path) -> None:
    """Never opens the old database, which may be damaged."""
    connection.close()
    database = connection.settings_dict["NAME"]
    for suffix in ("-wal", "-shm"):  # SQLite would apply the old log to the new file
        Path(f"{database}{suffix}").unlink(missing_ok=True)
    copy.replace(database)
    preparation.migrate()


def _load_into_postgresql(copy: Path) -> None:
    preparation.migrate()
    source = {"ENGINE": "django.db.backends.sqlite3", "NAME": copy, "OPTIONS": {}}
    connections.settings[_SOURCE] = connections.settings[DEFAULT_DB_ALIAS] | source
    with closing(connections[_SOURCE]):
        call_command("migrate", database=_SOURCE, interactive=False, verbosity=0)
        _replace_every_table()


@transaction.atomic
def _replace_every_table() -> None:
    """Content types and permissions too, so that every key is kept. Foreign keys are checked at commit.

    `dumpdata` and `loaddata` would drop the microseconds from times, and hold the whole site in memory.
    """
    models = [model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy]
    tables = [model._meta.db_table for model in models]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
    for model in models:
        _insert_rows_of(model)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _insert_rows_of(model: type[Model]) -> None:
    rows = model._base_manager.using(_SOURCE).order_by().iterator(_ROWS_AT_ONCE)
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        model._base_manager.bulk_create(batch)
