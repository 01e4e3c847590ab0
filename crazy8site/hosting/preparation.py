"""Gets the data folder and the database ready for a command, or says in one line why it cannot."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.utils.translation import gettext as _

from .locks import LockTaken, database_lock


def migrate() -> None:
    with failures_explained(), database_lock("migrating"):
        call_command("migrate", interactive=False, verbosity=0)
        connection.close()


@contextmanager
def claim_database(*, shared: bool, refusal: str) -> Iterator[None]:
    """Any number of shared claims can stand together. Any other claim stands alone."""
    with ExitStack() as held:
        try:
            with failures_explained():
                held.enter_context(database_lock("serving", shared=shared, wait=False))
        except LockTaken:
            raise CommandError(refusal) from None
        yield


@contextmanager
def failures_explained() -> Iterator[None]:
    try:
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=settings.DATA_DIR).close()
        yield
    except OSError as error:
        message = _("Cannot write to %(folder)s: %(cause)s. CRAZY8_DATA_DIR chooses another folder.")
        raise CommandError(message % {"folder": settings.DATA_DIR, "cause": error.strerror}) from error
    except DatabaseError as error:
        cause = str(error).partition("\n")[0]
        raise CommandError(
            _("Cannot use the database %(database)s: %(cause)s")
            % {"database": database_name(), "cause": cause}
        ) from error


def database_name() -> str:
    """Where the database is, without its password."""
    database = connection.settings_dict
    if connection.vendor == "sqlite":
        return str(database["NAME"])
    address = ":".join(str(database[part]) for part in ("HOST", "PORT") if database[part])
    return f"postgresql://{address}/{database['NAME']}"
