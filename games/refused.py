from typing import TYPE_CHECKING

from django.utils.functional import lazy

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Refused(Exception):
    """A request turned down. The message is lazy, so that it comes out in its reader's language."""

    status = 409

    def __init__(self, code: str, message: "StrOrPromise") -> None:
        super().__init__(code)
        self.code, self.message = code, message


class Malformed(Refused):
    status = 400


class Forbidden(Refused):
    status = 403


class TooFast(Refused):
    status = 429


def _format(message: "StrOrPromise", **values: object) -> str:
    return str(message) % values


lazy_format = lazy(_format, str)
