"""Finds the site's address in a link that has picked up punctuation or words on its way through a chat."""

import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.urls import is_valid_path
from django.utils.deprecation import MiddlewareMixin
from django.utils.encoding import escape_uri_path

from .address_shapes import pattern_for, prefix_of
from .models import User
from .models.user import NAME_LENGTH
from .text import fold, tidy

LONGEST_PATH, LONGEST_PASTE = 200, 2000

_EXTRA_TEXT_STARTS = re.compile(
    r"""
      (?<=./) (?:[^\w/]|_)  # after a slash, anything that cannot begin a further part of the path
    | (?<=^/) (?=\W+(?:\s|$)) # after the home page, only bare punctuation: /.well-known/ is a real 404
    | (?:[^\w/.-]|\.(?!\w)) (?=[^/]*$)  # in place of the final slash, but not within "rules.php"
    """,
    re.VERBOSE,
)
_QUERY_WITH_EXTRA_TEXT = re.compile(r"((?:\w+=\w*&)*\w+=\d+)(?![.,]\d)[^\w&]")
_PATH_IN_TEXT = re.compile(r"(?://[^/\s]*|(?<!/))(/[^\s?#]*)")


class SharedLinkMiddleware(MiddlewareMixin):
    """Redirects a link that fails to the longest valid address within it.

    It is listed after CommonMiddleware, which would add a slash after the extra text.
    """

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if request.method not in ("GET", "HEAD") or response.status_code not in (400, 404):
            return response
        query = request.META.get("QUERY_STRING", "")
        if request.resolver_match:
            if response.status_code == 400 and (found := _QUERY_WITH_EXTRA_TEXT.match(query)):
                return HttpResponseRedirect(f"{escape_uri_path(request.path)}?{found[1]}")
        elif path := _longest_valid_start(request.path):
            keeps_query = query and path == request.path + "/"
            return HttpResponseRedirect(escape_uri_path(path) + (f"?{query}" if keeps_query else ""))
        return response


def path_in(text: str) -> str | None:
    """The path of the longest link to one of the site's pages in a pasted text, without its query.

    The host is not checked, since one site can be reached under several names.
    """
    starts = (_longest_valid_start(unquote(path)) for path in _PATH_IN_TEXT.findall(text[:LONGEST_PASTE]))
    return max((escape_uri_path(path) for path in starts if path and path != "/"), key=len, default=None)


def parent_address(path: str) -> str:
    return path.rsplit("/", 2)[0] + "/"


@cache
def _ends_in_a_key() -> re.Pattern[str]:
    """Ids and keys may end in - or _, so only their length shows where they stop."""
    short, long = r"[\w-]{16}", r"[\w-]{22}"
    shapes = [
        *(pattern_for(route, slug=short) for route in ("table", "tournament")),
        *(pattern_for(route, token=long) for route in ("seat_link", "entry_link", "invitation")),
        pattern_for("group", group_id="[0-9]+", invite=short),
        pattern_for("ask_to_join", token=short),
        pattern_for("device_code", code="[A-Z0-9]{9}"),
        pattern_for("account_confirm_email", key=r"\w+:\w+:[\w-]{43}"),
        pattern_for("account_reset_password_from_key", uidb36=r"\w+", key=r"\w+-[0-9a-f]{32}"),
    ]
    return re.compile(f"(?:{'|'.join(shapes)})(?![/a-zA-Z0-9])", re.ASCII)


def _longest_valid_start(path: str) -> str | None:
    for start in _starts(path[:LONGEST_PATH]):
        for candidate in (start, start + "/"):
            if _is_a_page(candidate):
                return candidate
    return None


def _starts(path: str) -> Iterator[str]:
    """Each part of the path that could be the link as it was first copied, longest first."""
    if found := _ends_in_a_key().match(path):
        yield found[0]
        return
    yield path
    for end in range(len(path) - 1, 0, -1):
        if _EXTRA_TEXT_STARTS.match(path, end):
            yield path[:end]
    if found := re.match(rf"({prefix_of('table')}[-\w]{{16}}/)[^\W_]+(?:$|[^\w/.]|\.(?!\w))", path):
        yield found[1]


def _is_a_page(path: str) -> bool:
    """A profile's address fits any text, so only the list of players shows where a name stops."""
    if not (match := is_valid_path(path)):
        return False
    if not path.startswith(prefix_of("profile")) or not (name := match.kwargs.get("name")):
        return True
    return (
        name == tidy(name) and len(name) <= NAME_LENGTH and User.objects.filter(name_key=fold(name)).exists()
    )
