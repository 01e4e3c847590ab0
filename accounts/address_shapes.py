"""The shapes of the site's addresses, read from its routes so that nothing repeats them."""

import re
from functools import cache
from typing import Any

from django.urls import get_resolver


@cache
def prefix_of(route: str) -> str:
    """What every address of this route begins with: all that comes before its first variable part."""
    return "/" + _template(route).partition("%(")[0]


def pattern_for(route: str, **parts: str) -> str:
    """A regular expression for a route's address, less its last slash, given one for each variable part."""
    return "/" + re.sub(r"%\((\w+)\)s", lambda found: parts[found[1]], _template(route)).removesuffix("/")


def _template(route: str) -> str:
    """What ``reverse`` fills in, such as ``table/%(slug)s/``."""
    known: Any = get_resolver().reverse_dict[route]
    return str(known[0][0][0])
