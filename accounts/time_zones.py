"""The time zone that a browser has named, in a form or in its cookie."""

from datetime import date, datetime, timedelta, timezone
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.http import HttpRequest
from django.utils.timezone import localtime

COOKIE = "time_zone"  # set by local-time.js
LAST_ZONE = timezone(timedelta(hours=-12))

_names = cache(available_timezones)


def zone_named(name: str) -> ZoneInfo | None:
    return ZoneInfo(name) if name in _names() else None


def own_time(request: HttpRequest) -> datetime:
    """Now, on this visitor's clock, or else on the site's."""
    return localtime(timezone=zone_named(request.COOKIES.get(COOKIE, "")))


def earliest_today() -> date:
    """Every day before this one is over everywhere."""
    return localtime(timezone=LAST_ZONE).date()
