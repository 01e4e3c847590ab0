"""The secret key signs every session, so a database that is restored without it has lost its guests."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

from django.conf import settings
from django.core import signing
from django.core.management import CommandError
from django.db import connection
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from crazy8site.hosting import environment

from .files import is_there, write_privately

LATEST_SESSIONS = "SELECT session_data FROM django_session ORDER BY expire_date DESC LIMIT 1000"


def key_in_environment() -> str:
    return environment.text("CRAZY8_SECRET_KEY")


def present_key() -> str:
    """Empty if there is none, where ``settings.SECRET_KEY`` would make one."""
    file = settings.SECRET_KEY_FILE
    return key_in_environment() or (file.read_text().strip() if file.exists() else "")


def note_key_in_use() -> None:
    """Called by ``serve``, so that a shell with other settings can tell that it lacks the key."""
    with suppress(OSError):  # a full disk must not stop the site
        if _noted_fingerprint() != (fingerprint := _fingerprint(settings.SECRET_KEY)):
            write_privately(_fingerprint_file(), fingerprint)


def is_the_sites(key: str, sessions: list[tuple[str]]) -> bool:
    """A folder from which the site has not been served goes by the sessions."""
    noted = _noted_fingerprint()
    return noted == _fingerprint(key) if noted else signed(key, sessions)


def signed(key: str, sessions: list[tuple[str]]) -> bool:
    """Whether this key signed any of these rows, if there are any. A start with a wrong key leaves others."""
    salt = import_module(settings.SESSION_ENGINE).SessionStore().key_salt
    signer = signing.Signer(key=key or "none", salt=salt)
    for (session,) in sessions:
        with suppress(signing.BadSignature):
            return bool(signer.unsign(session))
    return not sessions


def latest_sessions() -> list[tuple[str]]:
    with connection.cursor() as cursor:
        cursor.execute(LATEST_SESSIONS)
        return list(cursor.fetchall())


@contextmanager
def changing_to(key: str) -> Iterator[Path | None]:
    """Make it the site's key if the block, which replaces the database, succeeds.

    Yields the file in which the former key is kept. The new key waits in a file of its own meanwhile. If the
    process is killed, that file stays, and ``refuse_half_restored`` stops the site from starting.
    """
    incoming, former = _incoming_file(), present_key()
    if key in ("", former):
        yield None
        incoming.unlink(missing_ok=True)
        return
    was_half_restored = incoming.exists()
    kept = _keep(former) if former else None
    write_privately(incoming, key)
    try:
        yield kept
    except Exception:
        if not was_half_restored:
            incoming.unlink()
        raise
    _fingerprint_file().unlink(missing_ok=True)
    incoming.replace(settings.SECRET_KEY_FILE)


def refuse_half_restored() -> None:
    if is_there(_incoming_file()):
        raise CommandError(
            _("A restore was interrupted, so the secret key may not fit the database. Run it again.")
        )


def _fingerprint(key: str) -> str:
    return salted_hmac("key in use", "", secret=key or "none", algorithm="sha256").hexdigest()


def _fingerprint_file() -> Path:
    return settings.DATA_DIR / "last-served-with"


def _noted_fingerprint() -> str:
    return _fingerprint_file().read_text() if is_there(_fingerprint_file()) else ""


def _incoming_file() -> Path:
    return settings.DATA_DIR / "secret-key.incoming"


def _keep(key: str) -> Path:
    with tempfile.NamedTemporaryFile(
        dir=settings.DATA_DIR, prefix="secret-key.former-", delete=False
    ) as name:
        write_privately(Path(name.name), key)
    return Path(name.name)
