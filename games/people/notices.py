"""Telling people something, on whatever page they have open or open next, or else by a push."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Q, QuerySet

from accounts.models import Block, Notice, PushSubscription, User
from games import news
from games.models import Claim, Push


def tell(user_id: int, kind: Notice.Kind, path: str = "", **details: Any) -> None:
    tell_each([user_id], kind, path, **details)


def tell_each(
    user_ids: Iterable[int],
    kind: Notice.Kind,
    path: str = "",
    group_id: int | None = None,
    sender: User | None = None,
    **details: Any,
) -> None:
    """``details`` are fields of ``Notice``. One that is already waiting is not repeated.

    ``group_id`` is the group that it comes from, whose pushes are limited and can be turned off.
    Nobody is pushed to on behalf of a ``sender`` whom they have blocked.
    """
    fields, untold = {"kind": kind, "path": path, **details}, set(user_ids)
    untold -= set(Notice.objects.filter(user__in=untold, **fields).values_list("user", flat=True))
    told = Notice.objects.bulk_create(Notice(user_id=user_id, **fields) for user_id in untold)
    if told and kind in Notice.PUSHED_FOR:
        pushed_to = not_blocking(untold, sender) if sender else untold
        _queue_pushes({one.user_id: one for one in told if one.user_id in pushed_to}, group_id)
    for user_id in untold:
        news.publish(news.UserChanged(user_id))


def _queue_pushes(by_user: dict[int, Notice], group_id: int | None) -> None:
    """Someone who was seen just now may still have a page open. Their push waits until that is known."""
    subscriptions = PushSubscription.objects.filter(user__in=by_user).values_list(
        "pk", "user", "user__last_seen"
    )
    Push.objects.bulk_create(
        Push(
            subscription_id=pk,
            notice=(notice := by_user[user_id]),
            kind=notice.kind,
            group_id=group_id,
            due_at=min(last_seen, notice.created_at) + timedelta(seconds=settings.SEEN_AGAIN_WITHIN),
            expires_at=notice.moment or notice.created_at + Notice.PUSHED_FOR[Notice.Kind(notice.kind)],
        )
        for pk, user_id, last_seen in subscriptions
    )


def not_blocking(user_ids: Iterable[int], other: User) -> set[int]:
    """Those of them who have not blocked this person, and are not blocked by them."""
    blocks = Block.objects.filter(Q(blocker=other) | Q(blocked=other)).values_list("blocker", "blocked")
    return set(user_ids) - {user_id for pair in blocks for user_id in pair}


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
