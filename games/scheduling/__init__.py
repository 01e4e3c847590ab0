"""What events and game nights share: telling people of changes, and reminding them."""

from datetime import timedelta
from typing import Any, TypeVar

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Notice, User
from games import news
from games.models.scheduled import Scheduled
from games.people import notices

REMINDED_BEFORE = timedelta(minutes=15)

Kind = TypeVar("Kind", bound=Scheduled)


def announce_change(scheduled: Scheduled, kind: Notice.Kind | None, by: User | None) -> None:
    """Front pages and the calendar file follow. A notice replaces any earlier one. The caller saves it."""
    scheduled.sequence += 1
    coming = scheduled.people_coming()
    for user_id in coming:
        news.publish(news.UserChanged(user_id))
    if kind:
        scheduled.reminded = False
        withdraw_notices(scheduled)
        _tell(coming - {by.pk if by else 0}, kind, scheduled, by)


def withdraw_notices(scheduled: Scheduled) -> None:
    """Those about its start, once that has come or changed."""
    kinds = (scheduled.NOTICES.moved, scheduled.NOTICES.soon)
    notices.withdraw(kind__in=kinds, path=scheduled.get_absolute_url())


def reminders_due(model: type[Kind]) -> QuerySet[Kind]:
    now = timezone.now()
    return model._default_manager.filter(
        starts_at__range=(now, now + REMINDED_BEFORE), reminded=False, ended_at=None
    )


def remind(scheduled: Scheduled) -> None:
    scheduled.reminded = True
    scheduled.save(update_fields=["reminded"])
    _tell(scheduled.people_coming(), scheduled.NOTICES.soon, scheduled)


def _tell(user_ids: set[int], kind: Notice.Kind, scheduled: Scheduled, by: User | None = None) -> None:
    fields: dict[str, Any] = scheduled.notice_fields()
    notices.tell_each(
        user_ids, kind, scheduled.get_absolute_url(), moment=scheduled.starts_at, sender=by, **fields
    )
