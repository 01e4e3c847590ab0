"""Once a site has moved to PostgreSQL, a command that lacks DATABASE_URL must not use its old SQLite file."""

from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.contrib.auth import get_user_model
from django.core.management import CommandError
from django.db import connection
from django.utils.translation import gettext as _

from . import files, sqlite_files


def mark_as_moved(destination: str) -> None:
    files.write_privately(_marker(), destination)


def notice_earlier_move(destination: str) -> None:
    """Releases up to 1.1.0 left no marker. Their move shows in players who are in both databases."""
    if _marker().exists():
        return
    first_players = "SELECT date_joined FROM accounts_user ORDER BY id LIMIT 100"
    rows = sqlite_files.ask(settings.DATA_DIR / "crazy8.sqlite3", first_players)
    joined = [datetime.fromisoformat(moment).replace(tzinfo=UTC) for (moment,) in rows]
    if get_user_model().objects.filter(date_joined__in=joined).exists():
        mark_as_moved(destination)


def refuse_moved() -> None:
    if connection.vendor == "sqlite" and files.is_there(marker := _marker()):
        message = _(
            "This site has moved to %(database)s, so set DATABASE_URL. To go back to SQLite, without "
            "anything played since the move, delete %(marker)s"
        )
        raise CommandError(message % {"database": marker.read_text(encoding="utf-8"), "marker": marker})


def _marker() -> Path:
    return settings.DATA_DIR / "moved-to-postgresql"
