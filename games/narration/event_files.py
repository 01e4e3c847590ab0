"""An event as a spreadsheet and as a calendar entry."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from django.utils.formats import number_format

_STARTS_A_FORMULA = ("=", "+", "-", "@")
LONGEST_CALENDAR_LINE = 75  # bytes


def spreadsheet(rows: Iterable[Sequence[str | float]]) -> bytes:
    """UTF-16 with a byte-order mark and tabs, which Excel splits into columns whatever its language.

    With commas, a French Excel would put each row in one cell, and an English one would with semicolons.
    """
    text = io.StringIO()
    csv.writer(text, dialect="excel-tab").writerows([_cell(value) for value in row] for row in rows)
    return f"\ufeff{text.getvalue()}".encode("utf-16-le")


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(_STARTS_A_FORMULA) else value
    return number_format(value, decimal_pos=1 if value % 1 else 0)


def calendar(uid: str, name: str, link: str, start: datetime, end: datetime) -> bytes:
    """One entry, as RFC 5545 has it."""
    summary = name.translate({ord(special): f"\\{special}" for special in "\\;,"})
    times = {"DTSTAMP": datetime.now(UTC), "DTSTART": start, "DTEND": end}
    lines = [
        *("BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Crazy 8//Events//EN", "BEGIN:VEVENT", f"UID:{uid}"),
        *(f"{key}:{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}" for key, moment in times.items()),
        *(
            f"SUMMARY:Crazy 8 · {summary}",
            f"URL:{link}",
            f"DESCRIPTION:{link}",
            "END:VEVENT",
            "END:VCALENDAR",
        ),
    ]
    return "".join(f"{_folded(line)}\r\n" for line in lines).encode()


def _folded(line: str) -> str:
    parts = [""]
    for character in line:
        if len((parts[-1] + character).encode()) > LONGEST_CALENDAR_LINE:
            parts.append(" ")
        parts[-1] += character
    return "\r\n".join(parts)
