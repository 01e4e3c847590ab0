"""A group as it stands, read in a fixed number of queries."""

from typing import NamedTuple

from accounts.names import distinct_names
from games.errors import no_such_group
from games.models import GroupMember, PlayerGroup

from .scoreboard import Scoreboard, scoreboard_of


class GroupState(NamedTuple):
    group: PlayerGroup
    members: list[GroupMember]
    names: dict[int, str]  # by user id, and distinct within the group
    scoreboard: Scoreboard


def group_with_id(group_id: int) -> PlayerGroup:
    if not (group := PlayerGroup.objects.filter(pk=group_id).first()):
        raise no_such_group()
    return group


def members_of(group: PlayerGroup) -> tuple[list[GroupMember], dict[int, str]]:
    members = list(group.members.select_related("user"))
    return members, distinct_names(member.user for member in members)


def load_group(group: PlayerGroup) -> GroupState:
    return GroupState(group, *members_of(group), scoreboard_of(group))
