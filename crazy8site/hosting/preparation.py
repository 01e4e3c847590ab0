"""Gets the data folder and the database ready for a command, or says in one line why it cannot."""

import logging
import os
import signal
import sqlite3
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.utils.translation import gettext as _

from .backups import moves
from .locks import LockTaken, database_lock, lasting_lock

CREATE_IN_UTF8 = "createdb --encoding=UTF8 --locale=C --template=template0 NAME"

logger = logging.getLogger(__name__)


def migrate() -> None:
    with failures_explained(), database_lock("migrating"):
        refuse_wrong_encoding()
        call_command("migrate", interactive=False, verbosity=0)
        if connection.vendor == "postgresql":
            moves.notice_earlier_move(database_name())
        connection.close()


def refuse_wrong_encoding() -> None:
    if (encoding := _wrong_encoding()) and not connection.introspection.table_names():
        message = _(
            "%(database)s is encoded in %(encoding)s, which cannot hold every name. "
            "Make one in UTF8 instead: %(command)s"
        )
        raise CommandError(
            message % {"database": database_name(), "encoding": encoding, "command": CREATE_IN_UTF8}
        )


def encoding_warning() -> str | None:
    """For a database that is in use already, and so cannot be refused."""
    with failures_explained(), closing(connection):
        if not (encoding := _wrong_encoding()):
            return None
    return (
        f"The database is encoded in {encoding}, so some names and messages will fail. To convert it, stop "
        f"the site, run crazy8 backup FILE, make another database with {CREATE_IN_UTF8}, name that in "
        "DATABASE_URL, and run crazy8 restore FILE"
    )


def _wrong_encoding() -> str | None:
    if connection.vendor == "sqlite":
        return None
    with connection.cursor() as cursor:
        cursor.execute("SHOW server_encoding")
        [encoding] = cursor.fetchone()
    return None if encoding == "UTF8" else str(encoding)


def check_redis() -> None:
    """The site starts while Redis is away, but not with a REDIS_URL that can never work."""
    if not settings.REDIS_URL:
        return
    import redis  # 7 MB, which a site without it has no use for

    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=3, socket_timeout=3) as client:
            client.ping()
    except redis.AuthenticationError:
        raise CommandError(_("Redis refuses the password in REDIS_URL, or wants one.")) from None
    except (redis.ResponseError, TypeError, ValueError) as error:  # the last two are for its options
        # These pass by themselves, as when Redis's disk has room again.
        if not (
            str(error).startswith(("MISCONF", "BUSY")) or isinstance(error, redis.exceptions.MasterDownError)
        ):
            raise CommandError(_("Cannot use REDIS_URL: %(cause)s") % {"cause": error}) from None
    except redis.RedisError:
        pass  # the relay logs it


@contextmanager
def claim_database(*, shared: bool, refusal: str) -> Iterator[None]:
    """Any number of shared claims can stand together. Any other claim stands alone.

    A restart of PostgreSQL frees every claim. If a rival then gets in first, this process stops.
    """
    lost = threading.Event()

    def stop() -> None:
        logger.error("Another process claimed the database while this one was cut off, so this one stops")
        lost.set()
        os.kill(os.getpid(), signal.SIGTERM)

    with ExitStack() as held:
        try:
            with failures_explained():
                held.enter_context(lasting_lock("serving", shared=shared, on_lost=stop))
        except LockTaken:
            raise CommandError(refusal) from None
        yield
    if lost.is_set():
        raise CommandError(refusal)


@contextmanager
def failures_explained() -> Iterator[None]:
    try:
        settings.DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=settings.DATA_DIR).close()
        yield
    except OSError as error:
        message = _("Cannot write to %(folder)s: %(cause)s. CRAZY8_DATA_DIR chooses another folder.")
        raise CommandError(message % {"folder": settings.DATA_DIR, "cause": error.strerror}) from error
    except (DatabaseError, sqlite3.Error) as error:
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
