"""Notices that the database is damaged or cannot be written, from the errors of whatever query meets it."""

import logging
import secrets
import sqlite3
import sys
from enum import Enum
from types import TracebackType
from typing import Any

from django.contrib.sessions.models import Session
from django.db.utils import DatabaseErrorWrapper, OperationalError
from django.utils import timezone

from crazy8site.patches import wrap_database_errors
from games.errors import DatabaseDamaged
from games.locking import IDLE_TOO_LONG

TRIAL_BYTES = 64 * 1024  # more than a move writes

logger = logging.getLogger(__name__)


class Fault(Enum):
    """The values are the words of /healthz."""

    DAMAGED = "damaged database"
    UNWRITABLE = "disk"


_BY_CODE: dict[int | str, Fault] = {
    sqlite3.SQLITE_CORRUPT: Fault.DAMAGED,
    sqlite3.SQLITE_NOTADB: Fault.DAMAGED,
    sqlite3.SQLITE_FULL: Fault.UNWRITABLE,
    sqlite3.SQLITE_IOERR: Fault.UNWRITABLE,
    sqlite3.SQLITE_READONLY: Fault.UNWRITABLE,
    "XX001": Fault.DAMAGED,  # PostgreSQL's data_corrupted
    "XX002": Fault.DAMAGED,  # index_corrupted
    "53100": Fault.UNWRITABLE,  # disk_full
    "58030": Fault.UNWRITABLE,  # io_error
    "25006": Fault.UNWRITABLE,  # read_only_sql_transaction
}
_ADVICE = {
    Fault.DAMAGED: "The database is damaged (%s). Stop the site and restore a backup",
    Fault.UNWRITABLE: "The database cannot be written (%s). Check that its disk is not full or read-only",
}

# Damage stays here until the process ends. The other stays until ``try_writing`` works.
present: set[Fault] = set()


def fault_behind(error: BaseException | None) -> Fault | None:
    """For an error of SQLite or PostgreSQL, or one that Django raised because of it."""
    if error is None:
        return None
    # SQLite keeps the kind of error in the low byte.
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF or getattr(error, "sqlstate", "")
    return _BY_CODE.get(code) or fault_behind(error.__cause__)


def is_outage(error: BaseException | None) -> bool:
    """Whether the database was away, or locked for too long. That passes by itself."""
    if error is None:
        return False
    is_locked = getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)
    psycopg = sys.modules.get("psycopg")  # which a site on SQLite never loads
    is_away = psycopg is not None and isinstance(error, psycopg.OperationalError)
    return is_locked or is_away or is_outage(error.__cause__)


def shorten_known_failures(record: logging.LogRecord) -> bool:
    """A log filter. While the database is in trouble every request fails, and each needs only a line."""
    error = record.exc_info[1] if record.exc_info else None
    if is_outage(error) or fault_behind(error):
        record.msg, record.args = "%s: %s", (record.getMessage(), str(error).partition("\n")[0])
        record.exc_info, record.levelno, record.levelname = None, logging.WARNING, "WARNING"
    return True


class _WatchingWrapper(DatabaseErrorWrapper):
    """Django runs every statement, fetch and commit inside this."""

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if fault := fault_behind(error):
            cause = str(error).partition("\n")[0]
            if fault not in present:
                present.add(fault)
                logger.error(_ADVICE[fault], cause)
            # Each database has its own choice of exception for these. The site needs one for each fault.
            raise (DatabaseDamaged if fault is Fault.DAMAGED else OperationalError)(cause) from error
        if error and getattr(error, "sqlstate", "") == IDLE_TOO_LONG:  # a lost connection, not classed as one
            raise OperationalError(*error.args) from error
        super().__exit__(kind, error, traceback)


def watch(connection: Any, **_details: Any) -> None:
    """Receives ``connection_created``."""
    wrap_database_errors(connection, _WatchingWrapper)


def try_writing() -> None:
    """Store and delete a session that has already expired. Raises if the disk still refuses."""
    filler = secrets.token_hex(TRIAL_BYTES // 2)  # random, since PostgreSQL would compress anything else
    Session.objects.create(session_key=filler[:32], session_data=filler, expire_date=timezone.now()).delete()
    present.discard(Fault.UNWRITABLE)
    logger.info("The database can be written again")
