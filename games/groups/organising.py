"""What the organisers of a group can do."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from games import news
from games.access.groups import require_organiser
from games.errors import Conflict
from games.lobbies import notices
from games.models import DeviceRequest, PlayerGroup
from games.models.group import new_group_code
from games.models.lobby import new_slug

from . import membership, scoreboard
from .editing import editing_group


@contextmanager
def organising(group_id: int, user: User) -> Iterator[PlayerGroup]:
    with editing_group(group_id) as group:
        require_organiser(user, group)
        yield group


def change(group_id: int, user: User, **fields: Any) -> None:
    """``fields`` are those of ``PlayerGroup``: its name, call link and usual rules."""
    with organising(group_id, user) as group:
        if fields.get("name", group.name) != group.name:
            group.name_author = user
            for user_id in group.members.values_list("user", flat=True):
                news.publish(news.UserChanged(user_id))
        for name, value in fields.items():
            setattr(group, name, value)


def remove(group_id: int, user: User, removed_id: int) -> None:
    with organising(group_id, user) as group:
        if member := group.members.exclude(user=user).filter(user=removed_id).first():
            membership.take_out(group, member.user)
            group.removed.add(removed_id)
            notices.tell(removed_id, Notice.Kind.LEFT_OUT, group.get_absolute_url(), subject=group.name)


def readmit(group_id: int, user: User, removed_id: int) -> None:
    with organising(group_id, user) as group:
        if removed := group.removed.filter(pk=removed_id).first():
            group.removed.remove(removed)
            membership.admit(group, removed)


def set_organiser(group_id: int, user: User, member_id: int, is_organiser: bool) -> None:
    with organising(group_id, user) as group:
        if is_organiser:
            membership.appoint(group, member_id, inherited=group.members.get(user=user).role_inherited)
        elif group.members.filter(is_organiser=True).exclude(user=member_id).exists():
            group.members.filter(user=member_id).update(is_organiser=False)
            Notice.objects.filter(user=member_id, path=group.get_absolute_url()).delete()
        else:
            raise Conflict("last_organiser", _("Appoint another organiser first."))


def replace_link(group_id: int, user: User, code_seen: str) -> None:
    """``code_seen`` is the code that their page showed, so that a second tap spares the new link."""
    with organising(group_id, user) as group:
        if code_seen == group.code:
            group.invite, group.code = new_slug(), new_group_code()
            DeviceRequest.objects.filter(member__group=group).delete()
            notices.withdraw_from_all(Notice.Kind.NEW_DEVICE, path=group.get_absolute_url())


def start_new_season(group_id: int, user: User) -> None:
    """A season in which nobody has played yet simply goes on."""
    with organising(group_id, user) as group:
        members, lines = (
            set(group.members.values_list("user", flat=True)),
            scoreboard.scoreboard_of(group).season,
        )
        if points := [line.points for line in lines if line.user_id in members]:
            gone = [line.user_id for line in lines if line.user_id not in members]
            group.past_seasons.create(winning_points=max(points), left_before_end=gone)
