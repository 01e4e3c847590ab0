"""A group's page: who is here, its tables, and its score."""

from collections.abc import Sequence
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from django.utils import timezone

from games.groups.state import GroupState
from games.groups.tables import GroupTable, table_for
from games.models import GroupMember
from games.results.points import EVENING_ENDS_AFTER

from .looks import Look, look_of
from .region import Region, Regions, region


class Period(StrEnum):
    EVENING = "evening"
    SEASON = "season"
    ALL_TIME = "all"


class Person(NamedTuple):
    user_id: int
    name: str
    look: Look
    is_me: bool


class StandingRow(NamedTuple):
    rank: int
    person: Person
    games: int
    wins: int
    points: float


class TableRow(NamedTuple):
    url: str
    stage: str
    names: tuple[str, ...]
    is_mine: bool
    last_played: date


def people_in(state: GroupState, user_id: int | None) -> dict[int, Person]:
    return {
        one.user_id: Person(one.user_id, state.names[one.user_id], look_of(one.user), one.user_id == user_id)
        for one in state.members
    }


def standings(state: GroupState, period: Period, user_id: int | None) -> tuple[StandingRow, ...]:
    """Of present members. Equal points share a rank."""
    board, people = state.scoreboard, people_in(state, user_id)
    by_period = {Period.EVENING: board.evening, Period.SEASON: board.season, Period.ALL_TIME: board.all_time}
    lines = [line for line in by_period[period] if line.user_id in people]
    return tuple(
        StandingRow(
            1 + sum(other.points > line.points for other in lines),
            people[line.user_id],
            line.games,
            line.wins,
            line.points,
        )
        for line in lines
    )


def group_regions(state: GroupState, me: GroupMember, tables: Sequence[GroupTable]) -> Regions:
    group, people = state.group, people_in(state, me.user_id)
    here = tuple(people[one.user_id] for one in state.members if one.user.is_here or one.pk == me.pk)
    # The rest of the page shows these, so it is loaded again when one changes.
    fixed_parts = (group.name, group.code, group.call_link, me.is_organiser)
    return {
        "phase": region("phase", name=" ".join(map(str, fixed_parts))),
        "here": region("here", people=here),
        "tonight": _tonight(group.pk, me.user_id, tables),
        "standings": _standings(state, me.user_id),
    }


def _tonight(group_id: int, user_id: int, tables: Sequence[GroupTable]) -> Region:
    mine = table_for(user_id, tables)
    rows = {
        table.id: TableRow(
            table.url,
            table.stage,
            table.names,
            user_id in table.user_ids,
            timezone.localdate(table.last_played),
        )
        for table in tables
    }
    return region(
        "tonight",
        group_id=group_id,
        next=rows.pop(mine.id) if mine else None,
        others=tuple(rows.values()),
        is_second=any(table.stage != "paused" for table in tables),
    )


def _standings(state: GroupState, user_id: int) -> Region:
    last = state.scoreboard.last_game_at
    is_tonight = last is not None and timezone.now() - last < EVENING_ENDS_AFTER
    return region(
        "standings",
        periods=tuple((period, standings(state, period, user_id)) for period in Period) if last else (),
        last_evening=None if is_tonight or not last else timezone.localdate(last),
    )
