"""A group's list of members, with an organiser's controls."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from accounts.person_keys import person_key
from games.access import Viewer
from games.groups.state import group_with_id, members_of
from games.models import GroupMember, PlayerGroup
from games.news import News
from games.screens.looks import Look, look_of
from games.screens.region import Regions, region
from games.screens.screen import Screen, phase

from .screen import member_among, topics_of


class MemberRow(NamedTuple):
    user_id: int
    key: str
    name: str
    look: Look
    is_organiser: bool


class Roster(NamedTuple):
    group: PlayerGroup
    members: list[GroupMember]
    rows: tuple[MemberRow, ...]
    removed: dict[int, tuple[str, str]]  # by user id, their key and their name


@dataclass(frozen=True)
class MembersScreen(Screen[Roster]):
    group_id: int

    def load(self) -> Roster:
        group = group_with_id(self.group_id)
        members, names = members_of(group)
        rows = tuple(
            MemberRow(
                one.user_id, person_key(one.user), names[one.user_id], look_of(one.user), one.is_organiser
            )
            for one in members
        )
        removals = group.removals.select_related("user")
        return Roster(
            group, members, rows, {one.user_id: (person_key(one.user), str(one)) for one in removals}
        )

    def topics(self, state: Roster) -> Iterable[News]:
        return topics_of(self.group_id, [*(one.user_id for one in state.rows), *state.removed])

    def regions(self, state: Roster, viewer: Viewer) -> Regions:
        group, me = state.group, member_among(state.members, viewer)
        members = region(
            "members",
            group_id=group.pk,
            members=state.rows,
            me=me.user_id,
            is_organiser=me.is_organiser,
            removed=tuple(state.removed.values()) if me.is_organiser else (),
        )
        fixed = phase(group.name, group.code, group.call_link, me.is_organiser, len(state.rows) == 1)
        return {**fixed, "members": members}
