"""A group's game nights. Asking twice for any of these does no more than asking once."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from games import scheduling
from games.access.groups import require_may_change_night, require_member, require_organiser
from games.errors import Conflict, lazy_format
from games.models import GameNight, PlayerGroup
from games.people import notices

from . import tables
from .editing import editing_group

MOST_NIGHTS = 3  # to come
ASKED_BEFORE = timedelta(days=5)
OPENED_UP_TO = timedelta(hours=2)  # after its time, if the site was away


def propose(
    group_id: int, user: User, starts_at: datetime, time_zone: str = "", weekly: bool = False
) -> GameNight:
    with editing_group(group_id) as group:
        member, planned = require_member(user, group), group.nights.filter(ended_at=None)
        if not (night := planned.filter(starts_at=starts_at).first()):
            if planned.count() >= MOST_NIGHTS:
                message = _("This group already has %(limit)d game nights to come.")
                raise Conflict("too_many_nights", lazy_format(message, limit=MOST_NIGHTS))
            night = group.nights.create(starts_at=starts_at, time_zone=time_zone, proposed_by=user)
            _ask(night, user)
        if weekly:
            _set_weekly(night, user, True)
            night.save()
        night.answers.update_or_create(member=member, defaults={"is_coming": True})
        return night


def answer(group_id: int, night_id: int, user: User, is_coming: bool) -> None:
    with _editing(group_id, night_id) as night:
        night.answers.update_or_create(
            member=require_member(user, night.group), defaults={"is_coming": is_coming}
        )
        notices.withdraw(user=user, path=night.get_absolute_url())


def change(
    group_id: int, night_id: int, user: User, starts_at: datetime, time_zone: str = "", weekly: bool = False
) -> None:
    with _editing(group_id, night_id) as night:
        require_may_change_night(user, night)
        if weekly != night.weekly:
            _set_weekly(night, user, weekly)
        if starts_at != night.starts_at:
            night.starts_at, night.time_zone = starts_at, time_zone
            scheduling.announce_change(night, night.NOTICES.moved, user)
            night.answers.filter(is_coming=False).delete()
            _ask(night, user)


def cancel(group_id: int, night_id: int, user: User, for_good: bool = False) -> None:
    """A weekly one comes back the week after, unless it is cancelled for good."""
    with _editing(group_id, night_id) as night:
        require_may_change_night(user, night)
        night.is_cancelled, night.weekly = True, night.weekly and not for_good
        scheduling.announce_change(night, night.NOTICES.cancelled, user)
        _end(night)


def groups_due() -> QuerySet[PlayerGroup]:
    """It is the group that is claimed, since a group is locked before anything in it."""
    due = GameNight.objects.filter(ended_at=None, starts_at__lte=timezone.now())
    return PlayerGroup.objects.filter(pk__in=due.values("group"))


def nights_to_ask_about() -> QuerySet[GameNight]:
    return GameNight.objects.filter(
        ended_at=None, is_announced=False, starts_at__lte=timezone.now() + ASKED_BEFORE
    )


def ask_again(night: GameNight) -> None:
    """A weekly night asks a few days ahead, and not while the last one is still being played."""
    night.is_announced = True
    night.save(update_fields=["is_announced"])
    _ask(night)


def open_due_nights(claimed: PlayerGroup) -> None:
    now = timezone.now()
    for night_id in claimed.nights.filter(ended_at=None, starts_at__lte=now).values_list("pk", flat=True):
        with _editing(claimed.pk, night_id) as night:
            scheduling.withdraw_notices(night)
            if night.local_start > now - OPENED_UP_TO:
                tables.open_for(night.group, night.people_coming())
            _end(night)


@contextmanager
def _editing(group_id: int, night_id: int) -> Iterator[GameNight]:
    with editing_group(group_id) as group:
        if not (
            night := group.nights.select_for_update(no_key=True).filter(pk=night_id, ended_at=None).first()
        ):
            raise Conflict("night_over", _("That game night has begun, or has been cancelled."))
        yield night
        night.save()


def _ask(night: GameNight, proposer: User | None = None) -> None:
    """Those who have not answered, on the next page that they open."""
    members = night.group.members.exclude(night_answers__night=night).values_list("user", flat=True)
    asked = notices.not_blocking(members, proposer) - {proposer.pk} if proposer else members
    path, kind = night.get_absolute_url(), Notice.Kind.NIGHT_PLANNED
    notices.withdraw(kind=kind, path=path)
    notices.tell_each(asked, kind, path, subject=night.group.name, moment=night.starts_at)


def _set_weekly(night: GameNight, user: User, weekly: bool) -> None:
    require_organiser(user, night.group)
    if weekly and night.group.nights.filter(ended_at=None, weekly=True).exclude(pk=night.pk).exists():
        raise Conflict("usual_night", _("This group already has a usual evening. Change that one instead."))
    night.weekly, night.sequence = weekly, night.sequence + 1


def _end(night: GameNight) -> None:
    night.ended_at = timezone.now()
    notices.withdraw(kind=Notice.Kind.NIGHT_PLANNED, path=night.get_absolute_url())
    if night.weekly:
        same = {name: getattr(night, name) for name in ("series", "time_zone", "weekly", "sequence")}
        night.group.nights.create(starts_at=night.next_weekly_start(), is_announced=False, **same)
