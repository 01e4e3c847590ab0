"""A guest who belongs to a group gets their place back on a new device.

The new browser becomes a guest of its own, and is shown four digits. An organiser who enters them vouches
that they can see or hear that person. Only what belongs to this group moves, and only while the old device
is away.
"""

import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from games.access.groups import (
    require_link,
    require_may_move,
    require_may_vouch,
    require_not_removed,
    require_organiser,
)
from games.errors import Conflict, Malformed, TooFast
from games.lobbies import notices
from games.lobbies.transfers import transfer
from games.locking import lock_tables_of
from games.models import DeviceRequest, GroupMember, Member, PlayerGroup, Seat

from . import membership
from .editing import editing_group, locked_group

DIGITS = 4
REQUEST_LASTS = timedelta(minutes=15)
MOST_WAITING = 20  # in one group


def waiting_in(group: PlayerGroup) -> QuerySet[DeviceRequest]:
    recent = DeviceRequest.objects.filter(member__group=group, created_at__gt=timezone.now() - REQUEST_LASTS)
    return recent.filter(member__user__is_guest=True).select_related("member__user", "user")


@transaction.atomic
def ask(group_id: int, invite: str, user: User, member_id: int) -> None:
    """Asking again for the same name keeps the same digits."""
    group = locked_group(group_id)
    require_link(group, invite)
    require_not_removed(user, group)
    if not (member := group.members.exclude(user=user).filter(pk=member_id).first()):
        raise Conflict("not_member", _("That person is no longer in the group."))
    require_may_move(member)
    if waiting_in(group).filter(user=user, member=member).exists():
        return
    cancel(group, user)
    taken = list(waiting_in(group).values_list("digits", flat=True))
    if len(taken) >= MOST_WAITING:
        raise TooFast("too_many_requests", _("Too many people are waiting. Try again in a few minutes."))
    digits = secrets.choice([code for n in range(10**DIGITS) if (code := f"{n:0{DIGITS}}") not in taken])
    member.device_requests.create(user=user, digits=digits)
    for organiser in group.members.filter(is_organiser=True).exclude(pk=member.pk):
        notices.tell(organiser.user_id, Notice.Kind.NEW_DEVICE, group.get_absolute_url(), subject=str(member))


def cancel(group: PlayerGroup, user: User) -> None:
    for request in DeviceRequest.objects.filter(member__group=group, user=user).select_related(
        "member__user"
    ):
        request.delete()
        if not request.member.device_requests.exists():
            _withdraw_notices(group, request.member)


@transaction.atomic
def confirm(group: PlayerGroup, organiser: User, member_id: int, digits: str) -> None:
    require_organiser(organiser, group)
    matching = waiting_in(group).filter(member=member_id, digits=digits)
    if request := matching.first():
        lock_tables_of(request.member.user, request.user)
    with editing_group(group.pk) as locked:
        vouching = require_organiser(organiser, locked)
        if not (request := matching.first()):
            raise Malformed(
                "digits", _("Those are not the digits on that person’s screen, or they have expired.")
            )
        require_may_vouch(vouching, request.member)
        if request.member.is_here:
            message = _(
                "Their old device is still on the site. Close it there, wait two minutes and try again."
            )
            raise Conflict("still_here", message)
        _move(locked, request.member, request.user)


def _move(group: PlayerGroup, member: GroupMember, new: User) -> None:
    old = member.user
    _withdraw_notices(group, member)
    member.device_requests.all().delete()
    # An event's running game goes with its entry, which the event's organiser moves.
    seats = Seat.objects.filter(game__lobby__group=group).exclude(entry__isnull=False, place=None)
    group.lobbies.filter(host=old).update(host=new)
    transfer(seats, old, new)
    membership.admit(group, new)
    group.members.filter(user=new).delete()  # having passed its checks, they take over the older row
    group.members.filter(pk=member.pk).update(user=new)
    Member.objects.filter(user=old, lobby__group=group).exclude(lobby__members__user=new).update(user=new)
    for lobby in group.lobbies.filter(removed=old):
        lobby.removed.add(new)
    group.displays.filter(added_by=old).update(added_by=new)
    group.seats_moved += 1
    if group.name_author_id == old.pk:
        group.name_author = new
    old.notices.filter(kind=Notice.Kind.TABLE_OPENED).delete()
    notices.withdraw(old.pk, group.get_absolute_url())
    notices.tell(old.pk, Notice.Kind.PLACE_MOVED, group.get_absolute_url(), subject=group.name)


def _withdraw_notices(group: PlayerGroup, member: GroupMember) -> None:
    notices.withdraw_from_all(Notice.Kind.NEW_DEVICE, path=group.get_absolute_url(), subject=str(member))
