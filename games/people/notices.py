"""Telling people something, on whatever page they have open or open next."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from accounts.models import Notice
from games import news
from games.models import Claim


def tell(user_id: int, kind: Notice.Kind, path: str = "", **details: Any) -> None:
    tell_each([user_id], kind, path, **details)


def tell_each(user_ids: Iterable[int], kind: Notice.Kind, path: str = "", **details: Any) -> None:
    """``details`` are fields of ``Notice``. One that is already waiting is not repeated."""
    fields, untold = {"kind": kind, "path": path, **details}, set(user_ids)
    untold -= set(Notice.objects.filter(user__in=untold, **fields).values_list("user", flat=True))
    Notice.objects.bulk_create(Notice(user_id=user_id, **fields) for user_id in untold)
    for user_id in untold:
        news.publish(news.UserChanged(user_id))


def withdraw(**lookup: Any) -> None:
    """Take back the notices that match, which are no longer true."""
    told = Notice.objects.filter(**lookup)
    if user_ids := set(told.values_list("user", flat=True)):
        told.delete()
    for user_id in user_ids:
        news.publish(news.UserChanged(user_id))


def delete_requests(claims: QuerySet[Claim]) -> None:
    """Delete requests to be vouched for, with the notices about them."""
    withdraw(path__in=[claim.path for claim in claims])
    for claim in claims:
        news.publish(news.UserChanged(claim.person_id))
    claims.delete()
