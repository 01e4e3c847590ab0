"""Sends the pushes that are due. ``people/notices.py`` queues them, with the change that they tell of."""

import html
import json
import logging
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import NamedTuple

from django.core import signing
from django.db import transaction
from django.db.models import F
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.html import strip_tags

from accounts.models import Notice, PushSubscription
from accounts.person_keys import person_key
from accounts.sessions import person_in
from accounts.time_zones import zone_named
from games.models import Push

from . import service

AT_ONCE = 16
RINGS_AN_HOUR = 4  # on one device, for one group, or else for one kind of notice
AN_HOUR = timedelta(hours=1)
CLAIMED_FOR = timedelta(seconds=60)  # after which a push whose process died is tried again
FIRST_RETRY_AFTER, MOST_TRIES = 5, 8  # seconds, doubling each time
LINK_SALT = "notification"

logger = logging.getLogger(__name__)


class Claimed(NamedTuple):
    push: Push
    message: str


def send_due() -> None:
    """No transaction is open during a request. Moving a push's due time on keeps other processes off it."""
    due = (
        Push.objects.filter(due_at__lte=timezone.now(), subscription__user__isnull=False)
        .order_by("due_at")
        .values_list("pk", flat=True)
    )
    if not (due_ids := list(due[:AT_ONCE])):
        return
    claimed = [one for pk in due_ids if (one := _claim(pk))]
    with ThreadPoolExecutor(AT_ONCE) as threads:
        for one, answer in zip(claimed, threads.map(_send, claimed), strict=True):
            _note_answer(one.push, answer)
    if len(due_ids) == AT_ONCE and claimed:
        send_due()


@transaction.atomic
def _claim(push_id: int) -> Claimed | None:
    """The subscription is locked too, so that two processes cannot both take its last ring of the hour."""
    now = timezone.now()
    row = Push.objects.filter(pk=push_id, due_at__lte=now)
    locking = row.select_for_update(no_key=True, skip_locked=True, of=["self", "subscription"])
    if not (push := locking.select_related("subscription__user").first()):
        return None
    notice = Notice.objects.filter(pk=push.notice_id, user=push.subscription.user_id).first()
    if not (notice and now < push.expires_at and _is_wanted(push, notice)):
        push.delete()
        return None
    if free_at := _next_ring_allowed(push):
        row.update(due_at=min(free_at, push.expires_at))
        return None
    row.update(due_at=now + CLAIMED_FOR, tried_at=now, tries=F("tries") + 1)
    return Claimed(push, _message(notice, push.subscription))


def _is_wanted(push: Push, notice: Notice) -> bool:
    """Someone who has been seen since the notice was made has had it on a page."""
    subscription, user = push.subscription, push.subscription.user
    if user.last_seen > notice.created_at or user.is_banned or person_in(subscription.session_key) != user:
        return False
    return not user.group_memberships.filter(group=push.group_id or 0, is_pushed_to=False).exists()


def _next_ring_allowed(push: Push) -> datetime | None:
    """None if it may ring now. Otherwise it waits, so that the latest word on a matter still gets through."""
    rings = push.subscription.pushes.filter(group=push.group_id, tried_at__gt=timezone.now() - AN_HOUR)
    rings = rings.exclude(pk=push.pk) if push.group_id else rings.exclude(pk=push.pk).filter(kind=push.kind)
    times = sorted(filter(None, rings.values_list("tried_at", flat=True)))
    return times[-RINGS_AN_HOUR] + AN_HOUR if len(times) >= RINGS_AN_HOUR else None


def _message(notice: Notice, subscription: PushSubscription) -> str:
    """What ``js/worker.js`` shows: the page's own sentence, in that device's language and time."""
    with translation.override(subscription.language), timezone.override(zone_named(subscription.time_zone)):
        sentence = render_to_string("parts/call.html", {"notice": notice})
    path = reverse("home") if notice.kind == Notice.Kind.NEW_DEVICE else notice.path
    link = signing.dumps([person_key(subscription.user), path], salt=LINK_SALT)
    fields = {
        "body": html.unescape(strip_tags(" ".join(sentence.split()))),
        "lang": subscription.language,
        "url": f"{reverse('open_notification')}?link={link}",
        "tag": f"{notice.user_id} {notice.path}",  # a later one about the same thing replaces it
    }
    return json.dumps(fields, ensure_ascii=False)


def _send(claimed: Claimed) -> service.Answer:
    seconds_left = (claimed.push.expires_at - timezone.now()).total_seconds()
    try:
        return service.send(claimed.push.subscription, claimed.message, max(1, int(seconds_left)))
    except Exception:  # the others' answers must still be noted, or they would be sent again
        logger.exception("A push could not be sent")
        return service.Answer(0)


def _note_answer(push: Push, answer: service.Answer) -> None:
    row, status = Push.objects.filter(pk=push.pk), answer.status
    may_pass = status in (0, HTTPStatus.TOO_MANY_REQUESTS) or status >= HTTPStatus.INTERNAL_SERVER_ERROR
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        PushSubscription.objects.filter(pk=push.subscription_id, endpoint=push.subscription.endpoint).delete()
    elif may_pass and push.tries + 1 < MOST_TRIES:
        wait = FIRST_RETRY_AFTER * 2**push.tries if answer.retry_after is None else answer.retry_after
        row.update(due_at=min(timezone.now() + timedelta(seconds=wait), push.expires_at))
    else:
        row.update(due_at=None)
        if status // 100 != 2:
            logger.warning(
                "%s took no push: %s", service.service_of(push.subscription.endpoint), status or "no answer"
            )
