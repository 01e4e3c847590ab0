"""A backup is an SQLite file. It can be restored into either database."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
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

_SOURCE = "backup"
_ROWS_AT_ONCE = 2000


def write(file: Path) -> None:
    with _copy_of(connection.settings_dict["NAME"], inside=file.parent) as copy:
        copy.rename(file)  # so that only a whole copy ever bears the name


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
        with _open(source) as reader, closing(sqlite3.connect(copy)) as writer:
            reader.backup(writer)
            writer.execute("PRAGMA journal_mode=DELETE")  # so that reading it leaves no files beside it
        yield copy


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
