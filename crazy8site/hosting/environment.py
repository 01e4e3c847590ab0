"""Strict readers for environment variables: a wrong value stops the site with a line that names it."""

import os
from collections.abc import Collection
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured

_SWITCH = {
    "on": True,
    "true": True,
    "yes": True,
    "1": True,
    "off": False,
    "false": False,
    "no": False,
    "0": False,
}
_read: set[str] = set()


def text(name: str, default: str = "") -> str:
    _read.add(name)
    return os.environ.get(name, "").strip() or default


def choice(name: str, allowed: Collection[str], default: str) -> str:
    value = text(name, default).lower()
    if value not in allowed:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(allowed)}, not {value!r}.")
    return value


def switch(name: str, default: bool) -> bool:
    return _SWITCH[choice(name, _SWITCH, "on" if default else "off")]


def url(name: str, schemes: Collection[str]) -> SplitResult | None:
    """The error never quotes the value, which may hold a password."""
    if not (value := text(name)):
        return None
    try:
        parts = urlsplit(value)
        parts.port  # noqa: B018 - raises ValueError on a bad port
    except ValueError:
        raise ImproperlyConfigured(f"{name} is not a valid URL: check its host and port.") from None
    if "@" in parts.path + parts.fragment:  # the password would be taken for a port or a name, and shown
        raise ImproperlyConfigured(f"{name} is not a valid URL: in a password, write / as %2F and # as %23.")
    if parts.scheme not in schemes:
        raise ImproperlyConfigured(f"{name} must start with {' or '.join(f'{s}://' for s in schemes)}.")
    return parts


def refuse_unread(prefix: str) -> None:
    """A misspelled setting would otherwise be ignored in silence."""
    if unknown := sorted(name for name in os.environ if name.startswith(prefix) and name not in _read):
        known = ", ".join(sorted(name for name in _read if name.startswith(prefix)))
        raise ImproperlyConfigured(f"{unknown[0]} is not a setting. The settings are {known}.")
