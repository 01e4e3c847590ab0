"""Making, reading and loading dumps with PostgreSQL's own programs, and the zip file that labels one."""

import os
import re
import subprocess
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.apps import apps
from django.core.management import CommandError
from django.db import connection
from django.utils.translation import gettext as _

from .label import Label

_DUMP, _LABEL = "database.dump", ("founded", "secret-key")  # the zip file's members
_PASSWORDS = {"password", "sslpassword"}
_PSYCOPG_OPTIONS = {"context", "cursor_factory", "prepare_threshold"}


def dump(file: Path) -> None:
    """Write the site's database to the file, and read all of it back."""
    _run("pg_dump", *_database_options(), "--format=custom", "--encoding=UTF8", f"--file={file}")
    _run("pg_restore", f"--file={os.devnull}", file)


def is_dump(file: Path) -> bool:
    with file.open("rb") as content:
        return content.read(5) == b"PGDMP"


def migrations_in(dump: Path) -> set[tuple[str, str]]:
    script = _run("pg_restore", "--data-only", "--table=django_migrations", "--file=-", dump)
    return set(re.findall(r"^\d+\t(\w+)\t(\w+)\t", script, re.MULTILINE))


def load(dump: Path, scratch: Path) -> None:
    """Replace the site's tables in one transaction.

    `pg_restore --clean` alone would trip over the tables that were added after the dump was made.
    """
    script = scratch / "script.sql"
    portable = ("--no-owner", "--no-privileges", "--no-comments", "--no-tablespaces")
    _run("pg_restore", "--clean", "--if-exists", *portable, f"--file={script}", dump)
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs() if app.models))
    drops = [
        f"--command=DROP TABLE {connection.ops.quote_name(table)} CASCADE"
        for table in connection.introspection.table_names()
        if table.startswith(ours)
    ]
    all_or_nothing = ("--single-transaction", "--set=ON_ERROR_STOP=1")
    errors_only = ("--no-psqlrc", "--command=SET client_min_messages = error")
    _run("psql", *_database_options(), *all_or_nothing, *errors_only, *drops, f"--file={script}")


def pack(dump: Path, label: Label, file: Path) -> None:
    with ZipFile(file, "w") as archive:
        archive.write(dump, _DUMP)
        for name, text in zip(_LABEL, label, strict=True):
            archive.writestr(name, text)


def unpack(file: Path, scratch: Path) -> Path:
    """Raises BadZipFile if the dump does not match its checksum."""
    with ZipFile(file) as archive:
        return Path(archive.extract(_DUMP, scratch))


def label_of(file: Path) -> Label | None:
    try:
        with ZipFile(file) as archive:
            return Label(*(archive.read(name).decode() for name in _LABEL))
    except (BadZipFile, KeyError):
        return None


def _database_options() -> list[str]:
    """Without passwords, since every user of the machine can read a command line."""
    from psycopg.conninfo import make_conninfo  # 8 MB, which a site on SQLite has no use for

    left_out = _PASSWORDS | _PSYCOPG_OPTIONS
    address = {
        name: value for name, value in connection.get_connection_params().items() if name not in left_out
    }
    return ["--no-password", f"--dbname={make_conninfo(**address)}"]


def _run(program: str, *arguments: str | Path) -> str:
    environment = dict(os.environ)
    if password := connection.get_connection_params().get("password"):
        environment["PGPASSWORD"] = str(password)
    try:
        result = subprocess.run(
            [program, *arguments], env=environment, capture_output=True, text=True, errors="replace"
        )
    except FileNotFoundError:
        message = _(
            "%(program)s is not installed. Install PostgreSQL’s client, in the version of your server."
        )
        raise CommandError(message % {"program": program}) from None
    if result.returncode:
        cause = result.stderr.partition("\n")[0]  # later lines may quote people's rows
        message = _("%(program)s failed, so nothing was replaced: %(cause)s")
        raise CommandError(message % {"program": program, "cause": cause})
    return result.stdout
