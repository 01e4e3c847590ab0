"""The site's two rules of presence. Each takes the time at which someone was last seen.

That is ``User.last_seen`` for the whole site, which groups and events go by, and ``seen_at`` for a table.
"""

from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

NOTED_EVERY = 10  # seconds between two writes of that time, while a page is open


def here_since(now: datetime | None = None) -> datetime:
    """Someone seen after this moment is here. Otherwise they are shown as away, and others may act."""
    return (now or timezone.now()) - timedelta(seconds=settings.AWAY_AFTER)


def awaited_since(now: datetime | None = None) -> datetime:
    """Someone last seen before this moment has been away too long, and loses what others are waiting for."""
    return (now or timezone.now()) - timedelta(seconds=settings.AWAY_TOO_LONG_AFTER)
