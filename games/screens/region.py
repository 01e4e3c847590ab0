from collections.abc import Hashable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from django.template import Context, Engine
from django.utils import translation
from django.utils.safestring import SafeString


class Region(NamedTuple):
    """A template in ``templates/regions`` and every value it shows. Equal regions render alike."""

    template: str
    values: tuple[tuple[str, Hashable], ...]


Regions: TypeAlias = dict[str, Region]  # by the id of the element that each renders

# These seldom come round again, and would push the cards and seats that do out of the cache.
_PASSING = frozenset({"now", "hand", "chat", "listing", "lobby"})


def region(template: str, **values: Hashable) -> Region:
    return Region(template, tuple(values.items()))


def render(part: Region, language: str) -> SafeString:
    return (_render_passing if part.template in _PASSING else _render_recurring)(part, language)


def render_all(regions: Mapping[str, Region]) -> dict[str, SafeString]:
    """For a page, in the request's language."""
    language = translation.get_language()
    return {name: render(part, language) for name, part in regions.items()}


def _render(part: Region, language: str) -> SafeString:
    template = Engine.get_default().get_template(f"regions/{part.template}.html")
    with translation.override(language):
        html = template.render(Context(dict(part.values), use_l10n=False))
    return SafeString(" ".join(filter(None, map(str.strip, html.split("\n")))))


_render_passing = lru_cache(maxsize=64)(_render)
_render_recurring = lru_cache(maxsize=8192)(_render)
