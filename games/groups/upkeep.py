"""What happens to groups when a person merges, is banned, is deleted or stays away."""

from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from accounts.models import User
from games.models import Game, GroupMember, PlayerGroup

from . import membership
from .editing import editing_group

ORGANISERS_MISSED_AFTER = timedelta(days=30)


def merge_memberships(guest: User, account: User) -> None:
    """Call it before the guest's seats move. A removal of either one holds for the account."""
    PlayerGroup.objects.filter(pk__in=guest.seats.values("game__lobby__group")).update(
        seats_moved=F("seats_moved") + 1
    )
    PlayerGroup.objects.filter(name_author=guest).update(name_author=account)
    guest.displays.update(added_by=account)
    for group in PlayerGroup.objects.filter(removed=guest).exclude(members__user=account):
        group.removed.add(account)
    for member in guest.group_memberships.order_by("group"):
        with editing_group(member.group_id) as group:
            if group.removed.filter(pk=account.pk).exists():
                membership.take_out(group, guest)
            elif own := group.members.filter(user=account).first():
                group.members.filter(pk=own.pk).update(is_organiser=own.is_organiser or member.is_organiser)
                member.delete()
            else:
                group.members.filter(pk=member.pk).update(user=account)


def forget_member(user: User) -> None:
    """For someone who is being deleted. The names that they gave go with them, and their seats stay."""
    for group_id in PlayerGroup.objects.filter(name_author=user).order_by("pk").values_list("pk", flat=True):
        with editing_group(group_id) as group:
            group.name, group.name_author = "", None
    for member in user.group_memberships.order_by("group"):
        with editing_group(member.group_id) as group:
            member.delete()
            membership.keep_an_organiser(group)


def replace_banned_organiser(user: User) -> None:
    for member in user.group_memberships.filter(is_organiser=True).order_by("group"):
        with editing_group(member.group_id) as group:
            membership.keep_an_organiser(group)


def replace_missing_organisers() -> None:
    """Where every organiser has been away for a month, appoint a member who has played with one of them.

    Someone who has merely used the link never qualifies, since an organiser can move other people's places.
    """
    since = timezone.now() - ORGANISERS_MISSED_AFTER
    recent = GroupMember.objects.filter(user__last_seen__gt=since)
    unattended = recent.exclude(group__in=recent.filter(is_organiser=True).values("group"))
    appointed = set()
    for member in unattended.exclude(user__banned_until__gt=timezone.now()):
        organisers = GroupMember.objects.filter(group=member.group_id, is_organiser=True).values("user")
        theirs = Game.objects.filter(seats__user__in=organisers, lobby__group=member.group_id)
        together = member.user.seats.counted().filter(game__in=theirs.filter(ended_at__lte=since))
        if member.group_id not in appointed and together.exists():
            with editing_group(member.group_id) as group:
                membership.appoint(group, member.user_id, inherited=True)
            appointed.add(member.group_id)
