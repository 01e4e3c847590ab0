"""A guest who belongs to a group gets their place back on a new device.

The new browser becomes a guest of its own, and is shown four digits. An organiser who enters them vouches
that they can see or hear that person. Only what belongs to this group moves, and only while the old device
is away.
"""

import secrets
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Block, Notice, User
from accounts.models.looks import default_look
from accounts.models.sanction import copy_sanctions
from games.access.groups import require_link, require_may_move, require_not_removed, require_organiser
from games.errors import Conflict, Malformed, TooFast
from games.lobbies import names, notices
from games.locking import lock_tables_of
from games.models import Career, DeviceRequest, GroupMember, Lobby, Member, PlayerGroup, Seat
from games.models.game import WINNING_SEAT
from games.play import commit
from games.play.table import Table, TableEvent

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
        require_organiser(organiser, locked)
        if not (request := matching.first()):
            raise Malformed(
                "digits", _("Those are not the digits on that person’s screen, or they have expired.")
            )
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
    is_newcomer = new.is_guest and not (new.seats.exists() or new.group_memberships.exists())
    membership.admit(group, new)
    group.members.filter(user=new).delete()  # having passed its checks, they take over the older row
    group.members.filter(pk=member.pk).update(user=new)
    if is_newcomer:
        _copy_name_and_preferences(old, new)
    _move_seats(group, old, new)
    group.lobbies.filter(host=old).update(host=new)
    group.displays.filter(added_by=old).update(added_by=new)
    if group.name_author_id == old.pk:
        group.name_author = new
    _copy_standing(group, old, new)
    names.show_new_name(new)
    old.notices.filter(kind=Notice.Kind.TABLE_OPENED).delete()
    notices.withdraw(old.pk, group.get_absolute_url())
    notices.tell(old.pk, Notice.Kind.PLACE_MOVED, group.get_absolute_url(), subject=group.name)


def _copy_name_and_preferences(old: User, new: User) -> None:
    """The family knows them by their avatar, even if they never chose it."""
    fields = ["display_name", *User.PREFERENCES]
    for field in fields:
        setattr(new, field, getattr(old, field))
    avatar, colour = default_look(old.pk)
    new.avatar, new.colour = old.avatar or avatar, old.colour or colour
    new.save(update_fields=fields)


def _move_seats(group: PlayerGroup, old: User, new: User) -> None:
    """Where both have played in one game, each seat stays as it is."""
    Member.objects.filter(user=old, lobby__group=group).update(user=new)
    seats = old.seats.filter(game__lobby__group=group).exclude(game__in=new.seats.values("game"))
    for game_id in seats.filter(place=None).order_by("game").values_list("game", flat=True):
        commit.change(game_id, partial(_change_hands, old.pk, new.pk))
    finished = Seat.objects.filter(pk__in=list(seats.exclude(place=None).values_list("pk", flat=True)))
    games, wins = finished.counted().count(), finished.counted().filter(WINNING_SEAT).count()
    finished.update(user=new)
    for user, sign in ((old, -1), (new, 1)):
        Career.objects.get_or_create(user=user)
        Career.objects.filter(user=user).update(games=F("games") + sign * games, wins=F("wins") + sign * wins)
    group.seats_moved += 1


def _change_hands(old_id: int, new_id: int, table: Table, _now: float) -> Table:
    seat = table.seat_of(old_id)
    if seat is None or table.is_over:
        return table
    return table.with_player(seat, user_id=new_id).with_events(TableEvent("seat_moved", seat))


def _copy_standing(group: PlayerGroup, old: User, new: User) -> None:
    """What moderators, hosts and other players have decided about them stays on both devices."""
    copy_sanctions(old, new)
    for lobby in Lobby.objects.filter(group=group, removed=old):
        lobby.removed.add(new)
    blocks = [Block(blocker_id=block.blocker_id, blocked=new) for block in Block.objects.filter(blocked=old)]
    blocks += [Block(blocker=new, blocked_id=block.blocked_id) for block in old.blocks.all()]
    Block.objects.bulk_create([b for b in blocks if b.blocker_id != b.blocked_id], ignore_conflicts=True)


def _withdraw_notices(group: PlayerGroup, member: GroupMember) -> None:
    notices.withdraw_from_all(Notice.Kind.NEW_DEVICE, path=group.get_absolute_url(), subject=str(member))
