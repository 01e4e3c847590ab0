"""What pages say about the site itself: its backups, its version and how much it is used."""

from datetime import timedelta
from typing import Any

from django import template
from django.db import connection
from django.db.models import Count, Q
from django.utils import timezone

from accounts.models import User
from crazy8site import __version__
from crazy8site.hosting.backups import automatic, writing
from games import access
from games.models import Game

register = template.Library()

WEEKS_SHOWN = 4
BACKUP_OVERDUE_AFTER = timedelta(days=2)


@register.simple_tag
def days_backups_are_kept() -> int | None:
    """None where the site makes none by itself."""
    return automatic.DAYS_KEPT if connection.vendor == "sqlite" else None


@register.inclusion_tag("admin/site_status.html")
def site_status(user: User) -> dict[str, Any]:
    if not access.is_moderator(user):
        return {}
    backup = writing.last_backup()
    return {
        "version": __version__,
        "backup": backup,
        "is_overdue": backup and timezone.now() - backup.made_at > BACKUP_OVERDUE_AFTER,
        "is_automatic": days_backups_are_kept() is not None,
        "is_owner": user.is_superuser,
        "weeks": _weeks(),
    }


def _weeks() -> list[dict[str, Any]]:
    """The games begun in each seven days, and the people who sat at them. The latest week ends today."""
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    first_days = [midnight - timedelta(weeks=ago, days=6) for ago in range(WEEKS_SHOWN)]
    counts = {}
    for ago, day in enumerate(first_days):
        that_week = Q(started_at__gte=day, started_at__lt=day + timedelta(weeks=1))
        counts[f"games{ago}"] = Count("pk", filter=that_week, distinct=True)
        counts[f"players{ago}"] = Count("seats__user", filter=that_week, distinct=True)
    games = Game.objects.filter(started_at__gte=first_days[-1]).exclude(kind=Game.Kind.EXPERT)
    found = games.aggregate(**counts)
    return [
        {
            "first_day": day,
            "last_day": day + timedelta(days=6),
            "games": found[f"games{ago}"],
            "players": found[f"players{ago}"],
        }
        for ago, day in enumerate(first_days)
    ]
