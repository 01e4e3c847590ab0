from typing import TYPE_CHECKING

from django.db import DatabaseError, InterfaceError, OperationalError
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

OUTAGE = (OperationalError, InterfaceError)  # what Django raises when the database is away


class DatabaseDamaged(DatabaseError):
    """A query met a damaged page. Unlike an outage, it leaves the games on other pages playable."""


DATABASE_TROUBLE = (*OUTAGE, DatabaseDamaged)


class RequestError(Exception):
    """A request that the site turns down, with a sentence for whoever made it.

    ``code`` names the cause for tests and scripts. ``message`` is lazy, so that it comes out in its reader's
    language. A move that breaks a rule is the engine's ``Refusal``, which ``play`` turns into a ``Conflict``.
    """

    status: int  # of the HTTP response

    def __init__(self, code: str, message: "StrOrPromise") -> None:
        super().__init__(code)
        self.code, self.message = code, message


class Conflict(RequestError):
    """The request is sound, but does not fit the way things now stand."""

    status = 409


class Malformed(RequestError):
    status = 400


class Forbidden(RequestError):
    status = 403


class Removed(Forbidden):
    """Its page waits for the removal to be undone."""

    def __init__(self) -> None:
        super().__init__("removed", _("The host or an organiser has removed you."))


class NotFound(RequestError):
    status = 404


class LockedOut(Conflict):
    """A database lock outlasted every attempt."""


class TooFast(RequestError):
    status = 429

    def __init__(self, code: str, message: "StrOrPromise", retry_after: int = 60) -> None:
        super().__init__(code, message)
        self.retry_after = retry_after  # seconds


class BadToken(RequestError):
    status = 401

    def __init__(self) -> None:
        message = _("The token is missing, wrong or revoked, or the bot’s owner is banned.")
        super().__init__("unauthorized", message)


def _format(message: "StrOrPromise", **values: object) -> str:
    return str(message) % values


lazy_format = lazy(_format, str)


def no_such_group() -> Forbidden:
    """One answer for a wrong link and for a group that does not exist, so that none can be found."""
    return Forbidden(
        "not_member",
        _("This group is private, or its link has been replaced. Ask one of its members for the link."),
    )


def no_such_table() -> NotFound:
    return NotFound("no_table", _("There is no such table."))
