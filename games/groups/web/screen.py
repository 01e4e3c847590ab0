"""A group's page: who is here, its tables, and its score."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple

from django.utils import timezone

from games.access import Viewer
from games.access.groups import may_change_night
from games.errors import no_such_group
from games.groups.state import GroupState, group_with_id, load_group
from games.groups.tables import GroupTable, table_for, tables_of
from games.models import Game, GameNight, GroupMember
from games.news import GroupChanged, News, TableChanged, UserChanged
from games.play.table import Table
from games.results.points import EVENING_ENDS_AFTER
from games.screens.looks import Look, look_of
from games.screens.region import Region, Regions, region
from games.screens.screen import Screen, phase
from games.screens.summaries import TournamentSummary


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
    started_on: date


class NightRow(NamedTuple):
    id: int
    starts_at: datetime | None
    weekly: bool
    coming: tuple[str, ...]
    not_coming: tuple[str, ...]
    my_answer: bool | None
    may_change: bool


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


class GroupPage(NamedTuple):
    state: GroupState
    tables: list[GroupTable]
    events: list[TournamentSummary]  # unfinished
    nights: list[GameNight]  # to come, with their answers


@dataclass(frozen=True)
class GroupScreen(Screen[GroupPage]):
    group_id: int

    def load(self) -> GroupPage:
        return self.page_of(load_group(group_with_id(self.group_id)))

    def page_of(self, state: GroupState) -> GroupPage:
        group = state.group
        events = [TournamentSummary.of(one) for one in group.tournaments.filter(ended_at=None)]
        nights = list(group.nights.filter(ended_at=None).prefetch_related("answers"))
        return GroupPage(state, tables_of(group), events, nights)

    def topics(self, state: GroupPage) -> Iterable[News]:
        return [*topics_of(self.group_id, state.state.names), *(TableChanged(one.id) for one in state.tables)]

    def regions(self, state: GroupPage, viewer: Viewer) -> Regions:
        group, me = state.state.group, member_among(state.state.members, viewer)
        people = people_in(state.state, me.user_id)
        here = tuple(people[one.user_id] for one in state.state.members if one.user.is_here or one == me)
        my_name = state.state.names[me.user_id]
        options = [getattr(group, name) for name in ("name", "code", "call_link", *group.TABLE_OPTIONS)]
        events = [(one.slug, one.starts_at, one.status) for one in state.events]
        return {
            **phase(options, me.is_organiser, state.state.names, events),
            "here": region("here", people=here, numbered_as="" if my_name == str(me.user) else my_name),
            "tonight": _tonight(group.pk, me.user_id, state.tables),
            "nights": _nights(state, me),
            "standings": _standings(state.state, me.user_id),
        }

    def after_move(
        self, state: GroupPage, table: Table
    ) -> tuple[GroupPage, Callable[[Viewer], Regions]] | None:
        """The page shows who sits at a table and whether it is paused, which most moves leave as it is."""
        now = ("playing", frozenset(one.user_id for one in table.players if one.user_id))
        is_as_shown = any(one.id == table.id and (one.stage, one.user_ids) == now for one in state.tables)
        return (state, lambda _viewer: {}) if is_as_shown and table.status is Game.Status.PLAYING else None

    def tells_of(self, state: GroupPage) -> Collection[str]:
        nights = [night.get_absolute_url() for night in state.nights]
        return [state.state.group.get_absolute_url(), *nights, *(table.url for table in state.tables)]


def topics_of(group_id: int, member_ids: Iterable[int]) -> list[News]:
    return [GroupChanged(group_id), *map(UserChanged, member_ids)]


def member_among(members: Iterable[GroupMember], viewer: Viewer) -> GroupMember:
    if not (member := next((one for one in members if one.user_id == viewer.user_id), None)):
        raise no_such_group()
    return member


def _tonight(group_id: int, user_id: int, tables: Sequence[GroupTable]) -> Region:
    mine = table_for(user_id, tables)
    rows = {
        table.id: TableRow(
            table.url,
            table.stage,
            table.names,
            user_id in table.user_ids,
            timezone.localdate(table.started_at),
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


def _nights(page: GroupPage, me: GroupMember) -> Region:
    names = {one.pk: page.state.names[one.user_id] for one in page.state.members}

    def row(night: GameNight) -> NightRow:
        answers = {one.member_id: one.is_coming for one in night.answers.all()}
        coming, not_coming = (
            tuple(name for pk, name in names.items() if answers.get(pk) is said) for said in (True, False)
        )
        may_change = may_change_night(me, night)
        return NightRow(
            night.pk, night.starts_at, night.weekly, coming, not_coming, answers.get(me.pk), may_change
        )

    return region("nights", group_id=me.group_id, nights=tuple(map(row, page.nights)))


def _standings(state: GroupState, user_id: int) -> Region:
    last = state.scoreboard.last_game_at
    is_tonight = last is not None and timezone.now() - last < EVENING_ENDS_AFTER
    return region(
        "standings",
        periods=tuple((period, standings(state, period, user_id)) for period in Period) if last else (),
        last_evening=None if is_tonight or not last else timezone.localdate(last),
    )
