"""The backups that a site makes by itself: one a day, and one before a migration or a restore."""

import asyncio
import logging
import re
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, connection
from django.utils import timezone
from django.utils.translation import gettext as _

from crazy8site.hosting.locks import folder_lock

from . import sqlite_files, writing
from .label import FOUNDING

DAYS_KEPT = 14  # the privacy page quotes it
CHECK_EVERY = 3600  # seconds
_NAME = re.compile(r"(?:daily|before-\w+)-(\d{4}-\d\d-\d\d)(?:-\d+)?\.(?:sqlite3|backup)")

logger = logging.getLogger(__name__)


def folder() -> Path:
    return settings.DATA_DIR / "backups"


async def keep_up() -> None:
    """On a thread of its own, so that neither the event loop nor a query waits for a long copy."""
    try:
        await asyncio.to_thread(back_up_and_expire)
    except (CommandError, OSError) as error:
        logger.warning("The daily backup failed, and will be tried again in an hour. %s", error)


def back_up_and_expire() -> None:
    """If today's backup fails, the old ones stay: they may be all that is left of the site."""
    today = timezone.localdate()
    oldest_kept = today - timedelta(days=DAYS_KEPT - 1)
    with folder_lock("backups"):
        if connection.vendor == "sqlite":
            database, daily = Path(connection.settings_dict["NAME"]), folder() / f"daily-{today}.sqlite3"
            is_empty = sqlite_files.ask(database, "SELECT count(*) FROM accounts_user") == [(0,)]
            if not (is_empty or daily.exists()):
                writing.write_own(daily)
            # Backups that are older than the database itself are of one that was lost. Leave time to notice.
            founding = sqlite_files.ask(database, FOUNDING)
            if not founding or datetime.fromisoformat(founding[0][0]).date() >= oldest_kept:
                return
        _delete_before(oldest_kept)


def back_up_before_migrating(using: str, plan: list[Any], **_details: Any) -> None:
    """Receives ``pre_migrate``. A migration that fails at every restart keeps writing the same file."""
    if not plan or using != DEFAULT_DB_ALIAS or connection.vendor != "sqlite":
        return
    applied = sqlite_files.migrations_in(Path(connection.settings_dict["NAME"]))
    if writing.FIRST_MIGRATION in applied:
        try:
            writing.write_own(folder() / f"before-migration-{timezone.localdate()}-{len(applied)}.sqlite3")
        except CommandError as error:
            message = _("The database was not upgraded, since it must be backed up first. %(cause)s")
            raise CommandError(message % {"cause": error}) from error


def back_up_before_restoring() -> Path | None:
    """The wrong file may have been chosen. None if there is no site, or it is damaged."""
    file = folder() / f"before-restore-{timezone.localtime():%Y-%m-%d-%H%M%S%f}.backup"
    folder().mkdir(mode=0o700, exist_ok=True)
    try:
        writing.write(file)
    except CommandError:
        return None
    return file


def _delete_before(oldest_kept: date) -> None:
    for file in folder().glob("*"):
        if (name := _NAME.fullmatch(file.name)) and name[1] < oldest_kept.isoformat():
            file.unlink()
