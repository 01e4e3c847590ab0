"""The parts of a page that change, as values that can be compared before anything is rendered."""

from collections.abc import Hashable, Mapping
from functools import lru_cache
from html import escape
from typing import TypeAlias

import msgspec
from django.template import Context, Engine
from django.utils import translation
from django.utils.safestring import SafeString

Values: TypeAlias = tuple[tuple[str, Hashable], ...]
Blank: TypeAlias = "str | int | tuple[Region, ...]"


class Region(msgspec.Struct, frozen=True, cache_hash=True, gc=False):
    """A template in ``templates/regions`` and every value it shows. Equal regions render alike.

    It keeps its hash, so finding the rendering of one that many pages share costs next to nothing.
    """

    template: str
    values: Values
    blanks: tuple[tuple[str, Blank], ...] = ()

    def filled(self, **blanks: Blank) -> "Region":
        """Add values that the template prints just as they are, like the blanks on a form.

        One rendering then serves whatever they hold, so use this for what changes at every move or from
        table to table.

        The template reads them as ``blank.NAME``, and is given a marker in place of each value. So it may
        print a blank or ask whether it is empty, but a filter such as ``upper`` would work on the marker.
        (``shown_name`` and ``tell_of`` do no more than that, so they are allowed.)
        tests/screens/test_blanks.py fails for a template that does anything else with one.
        """
        return Region(self.template, self.values, tuple(blanks.items()))


Regions: TypeAlias = dict[str, Region]  # by the id of the element that each renders

# These are large and seldom come round again, so few of them are kept.
_PASSING = frozenset(
    {"chat", "heading", "listing", "lobby", "next_alone", "own_tables", "rematch", "result"}
    | {"gathering", "here", "score_after", "standings", "tonight"}
    | {"controls", "heat", "heat_tables", "leaders", "present", "full_standings", "entrants", "members"}
)
_MARK = "\0"  # on either side of a blank's name, where its text will go


def region(template: str, **values: Hashable) -> Region:
    return Region(template, tuple(values.items()))


def render(part: Region, language: str) -> str:
    if part.blanks:
        return _fill(part, language)
    cached_render = _render_passing if part.template in _PASSING else _render_recurring
    return cached_render(part, language)


def render_all(regions: Mapping[str, Region]) -> dict[str, SafeString]:
    """For a page, in the request's language."""
    language = translation.get_language()
    return {name: SafeString(render(part, language)) for name, part in regions.items()}


def _render(part: Region, language: str, **more: object) -> str:
    source = Engine.get_default().get_template(f"regions/{part.template}.html")
    with translation.override(language):
        html = source.render(Context(dict(part.values) | more, use_l10n=False))
    return " ".join(filter(None, map(str.strip, html.split("\n"))))


_render_passing = lru_cache(maxsize=64)(_render)
_render_recurring = lru_cache(maxsize=8192)(_render)


@lru_cache(maxsize=64)  # for the other sockets at the same table
def _fill(part: Region, language: str) -> str:
    """Take the cached rendering of the template, and put each blank's text in place of its marker."""
    texts = {name: _as_html(blank, language) for name, blank in part.blanks if blank not in ("", ())}
    pieces = list(_render_form(part.template, part.values, tuple(texts), language))
    pieces[1::2] = map(texts.__getitem__, pieces[1::2])
    return "".join(pieces)


@lru_cache(maxsize=4096)
def _render_form(template: str, values: Values, blanks: tuple[str, ...], language: str) -> tuple[str, ...]:
    """HTML and the names of blanks, alternately. The template is not given the empty ones."""
    marks = {name: f"{_MARK}{name}{_MARK}" for name in blanks}
    return tuple(_render(Region(template, values), language, blank=marks).split(_MARK))


def _as_html(blank: Blank, language: str) -> str:
    if isinstance(blank, tuple):
        return "".join([render(part, language) for part in blank])
    return _escape(blank) if isinstance(blank, str) else str(blank)


_escape = lru_cache(maxsize=256)(escape)  # names and times come round for each seat
