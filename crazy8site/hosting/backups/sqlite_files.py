"""Reading, copying and checking SQLite files, without Django's connection."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from .label import Label


def ask(file: Path, query: str) -> list[Any]:
    """No rows if the file is missing, is not SQLite's, or lacks the table."""
    try:
        with _open(file) as database:
            return database.execute(query).fetchall()
    except sqlite3.Error:
        return []


def migrations_in(file: Path) -> set[tuple[str, str]]:
    return set(ask(file, "SELECT app, name FROM django_migrations"))


def copy(source: Path, target: Path) -> None:
    """One moment's state, write-ahead log included, which copying the file would not give."""
    with _open(source) as reader, closing(sqlite3.connect(target)) as writer:
        reader.backup(writer)
        writer.execute("PRAGMA journal_mode=DELETE")  # so that reading it leaves no files beside it
        # A backup that someone put in place of the database by hand still has its label.
        writer.execute("DROP TABLE IF EXISTS backup_label")


def passes_full_check(file: Path) -> bool:
    with _open(file) as database:
        return database.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]


def add_label(file: Path, label: Label) -> None:
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("CREATE TABLE backup_label (founded, secret_key)")
        database.execute("INSERT INTO backup_label VALUES (?, ?)", label)


def label_of(file: Path) -> Label | None:
    rows = ask(file, "SELECT founded, secret_key FROM backup_label")
    return Label(*rows[0]) if rows else None


def has_been_served(file: Path) -> bool:
    """A site puts its database in write-ahead mode, and a backup never is."""
    return ask(file, "PRAGMA journal_mode") == [("wal",)]


def readable(database: Path, scratch: Path) -> Path:
    """The database itself, or a copy of its files in ``scratch`` if its disk is full or read-only.

    To read one that no server has open, SQLite must first write an index of the log beside it.
    A process that has the database open must not call this: closing the files would drop its locks.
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


def _open(file: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True))
