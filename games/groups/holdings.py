"""A person's memberships and titles, and who organises when they go. See ``games/people/holdings.py``."""

from datetime import datetime, timedelta

from django.db.models import F
from django.utils import timezone

from accounts.models import User
from games.models import Game, GroupMember, PlayerGroup
from games.models.place import Place
from games.places import within

from . import membership
from .editing import editing_group

ORGANISERS_MISSED_AFTER = timedelta(days=30)


def move_memberships(old: User, new: User, place: Place | None) -> None:
    for member in old.group_memberships.filter(within(place, group="group")).order_by("group"):
        with editing_group(member.group_id) as group:
            own = group.members.filter(user=new)
            is_organiser = member.is_organiser or own.filter(is_organiser=True).exists()
            own.delete()
            group.members.filter(pk=member.pk).update(user=new, is_organiser=is_organiser)


def move_titles(old: User, new: User, place: Place | None) -> None:
    for season in old.seasons_won.filter(within(place, group="group")):
        season.champions.remove(old)
        season.champions.add(new)


def move_noted_places(old: User, new: User, place: Place | None) -> None:
    """Nobody places twice in one game, so one beside their own stays as it is."""
    moving = old.noted_places.filter(within(place, group="game__group")).exclude(game__places__user=new)
    PlayerGroup.objects.filter(pk__in=moving.values("game__group")).update(seats_moved=F("seats_moved") + 1)
    moving.update(user=new)


def restore_membership(group: PlayerGroup, user: User, is_organiser: bool, since: datetime | None) -> None:
    with editing_group(group.pk) as locked:
        membership.admit(locked, user, is_organiser, since)
        if is_organiser:
            membership.appoint(locked, user.pk)


def clear_names(user: User) -> None:
    """The names that they gave go with them."""
    for group_id in PlayerGroup.objects.filter(name_author=user).order_by("pk").values_list("pk", flat=True):
        with editing_group(group_id) as group:
            group.name, group.name_author = "", None


def release_memberships(user: User) -> None:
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

    Someone who has merely used the link never qualifies, since an organiser can remove people.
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
                membership.appoint(group, member.user_id)
            appointed.add(member.group_id)
