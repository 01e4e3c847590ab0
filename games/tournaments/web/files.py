"""An event's standings as a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from functools import cache

from babel.dates import get_month_names
from django.conf import settings
from django.utils.formats import number_format

from accounts.text import fold, words

_STARTS_A_FORMULA = ("=", "+", "-", "@")
_TRUTH_VALUES = ("true", "false", "vrai", "faux")


def spreadsheet(rows: Iterable[Sequence[str | float]]) -> bytes:
    """UTF-16 with a byte-order mark and tabs, which Excel splits into columns whatever its language.

    With commas, a French Excel would put each row in one cell, and an English one would with semicolons.
    Every cell is quoted, since LibreOffice also splits at commas and semicolons.
    """
    text = io.StringIO()
    writer = csv.writer(text, dialect="excel-tab", quoting=csv.QUOTE_ALL)
    writer.writerows([_cell(value) for value in row] for row in rows)
    return f"\ufeff{text.getvalue()}".encode("utf-16-le")


def _cell(value: str | float) -> str:
    if not isinstance(value, str):
        return number_format(value, decimal_pos=1 if value % 1 else 0)
    if value.lstrip().startswith(_STARTS_A_FORMULA) or _passes_for_a_value(value):
        return '="{}"'.format(value.replace('"', '""'))  # quotes alone would not keep 007 from becoming 7
    return value


def _passes_for_a_value(text: str) -> bool:
    """Whether a spreadsheet might turn it into a number, a date, or true or false."""
    letters = {word for word in words(text) if not word.isdigit()}
    return fold(text) in _TRUTH_VALUES or (any(map(str.isdigit, text)) and letters <= _words_in_numbers())


@cache
def _words_in_numbers() -> set[str]:
    """The letters that may stand in a number, a time or a date: 1e5, 7 pm, 5 mai."""
    return {"e", "t", "h", "a", "p", "am", "pm"} | {
        fold(month)[:length]
        for language, _name in settings.LANGUAGES
        for month in get_month_names(locale=language).values()
        for length in (3, 4, 5, None)
    }
