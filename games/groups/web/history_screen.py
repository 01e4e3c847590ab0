"""The longer view of a group's score: its chart, duels, records and champions."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from games.access import Viewer
from games.access.groups import may_undo_noted_game
from games.groups.scoreboard import RecordKind
from games.groups.state import GroupState, group_with_id, load_group
from games.models import Game, GroupMember, NotedGame
from games.models.game import names_of
from games.news import News
from games.screens.charts import polyline
from games.screens.region import Regions
from games.screens.screen import Screen, phase

from .screen import Period, member_among, people_in, standings, topics_of

LINES_CHARTED = 6
LEAST_FOR_A_RECORD: dict[RecordKind, int] = {"penalty": 2, "comeback": 1, "streak": 2}


class Chart(NamedTuple):
    top: int
    lines: list[tuple[str, str]]  # a name, and the points of its polyline


class Duel(NamedTuple):
    name: str
    won: int
    lost: int


class GroupRecord(NamedTuple):
    kind: RecordKind
    name: str
    value: int


class Champions(NamedTuple):
    season: int
    ended_at: datetime
    names: list[str]  # none if they have all left
    points: float


class ListedResult(NamedTuple):
    slug: str  # empty if the reader may see only the result
    ended_at: datetime | None
    status: Game.Status
    places: list[tuple[int, str]]  # with names, from first to last
    unscored: list[tuple[str, str]]  # names, with the reason
    # For a game with real cards.
    noted_id: int = 0
    noted_by: str = ""
    may_undo: bool = False

    @classmethod
    def of_noted(cls, game: NotedGame, reader: GroupMember) -> "ListedResult":
        """Load the game with who noted it, its places and their users."""
        places = [(one.place, str(one.user or "")) for one in game.places.all()]
        noted = (game.pk, str(game.noted_by or ""), may_undo_noted_game(reader, game))
        return cls("", game.ended_at, Game.Status.WON, places, [], *noted)

    @classmethod
    def of(cls, game: Game, may_open: bool) -> "ListedResult":
        """Load the game with its lobby, its seats and their users."""
        seats = list(game.seats.all())
        named = list(zip(seats, names_of(seats), strict=True))
        return cls(
            slug=game.lobby.slug if may_open else "",
            ended_at=game.ended_at,
            status=Game.Status(game.status),
            places=sorted((seat.place or 0, name) for seat, name in named),
            unscored=[(name, seat.unscored) for seat, name in named if seat.unscored and not seat.bot],
        )


@dataclass(frozen=True)
class HistoryScreen(Screen[GroupState]):
    """It changes only when a game or a season ends, or with the members, so it is fetched again whole."""

    group_id: int

    refreshed_every = 30

    def load(self) -> GroupState:
        return load_group(group_with_id(self.group_id))

    def topics(self, state: GroupState) -> Iterable[News]:
        return topics_of(self.group_id, state.names)

    def regions(self, state: GroupState, viewer: Viewer) -> Regions:
        me, board = member_among(state.members, viewer), state.scoreboard
        return phase(
            state.group.name,
            state.group.seats_moved,
            state.names,
            me.is_organiser,
            board.last_game_at,
            len(board.past_seasons),
        )


def chart_of(state: GroupState) -> Chart | None:
    """This season's leaders, game by game."""
    leaders = standings(state, Period.SEASON, None)[:LINES_CHARTED]
    if not (leaders and leaders[0].points):
        return None
    top, progress = leaders[0].points, state.scoreboard.progress
    return Chart(
        round(top), [(row.person.name, polyline(progress[row.person.user_id], 0, top)) for row in leaders]
    )


def duels_of(state: GroupState, user_id: int) -> list[Duel]:
    """How often this member finished ahead of and behind each other one, the most frequent rival first."""
    ahead = state.scoreboard.ahead
    duels = [Duel(name, ahead[user_id, rival], ahead[rival, user_id]) for rival, name in state.names.items()]
    return sorted((duel for duel in duels if duel.won or duel.lost), key=lambda duel: -duel.won - duel.lost)


def records_of(state: GroupState) -> list[GroupRecord]:
    """Whoever reached a record first keeps it."""
    records = []
    for kind, bests in state.scoreboard.bests.items():
        holders = [user_id for user_id in bests if user_id in state.names]
        if holder := min(holders, key=lambda one: (-bests[one].value, bests[one].reached_at), default=None):
            records.append(GroupRecord(kind, state.names[holder], bests[holder].value))
    return [record for record in records if record.value >= LEAST_FOR_A_RECORD[record.kind]]


def champions_of(state: GroupState) -> list[Champions]:
    """The latest season first."""
    people = people_in(state, None)
    return [
        Champions(
            past.number,
            past.ended_at,
            [people[one].name for one in past.champions if one in people],
            past.points,
        )
        for past in reversed(state.scoreboard.past_seasons)
    ]
