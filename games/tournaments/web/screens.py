"""An event's page, its standings, its projector and its list of players."""

import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from accounts.models import User
from accounts.person_keys import person_key
from accounts.text import fold
from games.access import Viewer
from games.access.tournaments import is_organiser, may_follow, may_start, private_event, require_organiser_id
from games.errors import no_such_table
from games.models import Entry, Tournament
from games.news import News, TableChanged, TournamentChanged, UserChanged
from games.screens.looks import Look, look_of
from games.screens.region import Region, Regions, region
from games.screens.screen import Screen, phase
from games.tournaments.conductor import ON_TIME
from games.tournaments.standings import Standing
from games.tournaments.state import TournamentState, load_tournament

RANKS_SHOWN, RANKS_ON_STEPS = 10, 3  # with everyone who shares them
NOBODY = Look("snowman", "sky")  # for a deleted account


class LeaderRow(NamedTuple):
    rank: int
    name: str
    look: Look
    points: float

    @classmethod
    def of(cls, standing: Standing) -> "LeaderRow":
        entry = standing.entry
        return cls(standing.rank, entry.name, look_of(entry.user) if entry.user else NOBODY, standing.points)


class EventPage(NamedTuple):
    state: TournamentState
    shared: Regions


@dataclass(frozen=True)
class EventScreen(Screen[EventPage]):
    slug: str

    def load(self) -> EventPage:
        if not (tournament := Tournament.objects.select_related("organiser").filter(slug=self.slug).first()):
            raise no_such_table()
        state = load_tournament(tournament)
        return EventPage(state, self.shared_regions(state))

    def shared_regions(self, state: TournamentState) -> Regions:
        """What is the same for all who may look, and so is worked out once."""
        return _overview(state)

    def topics(self, state: EventPage) -> Iterable[News]:
        running = (TableChanged(table.id) for table in state.state.tables if not table.is_over)
        return [
            TournamentChanged(state.state.tournament.pk),
            *running,
            *map(UserChanged, state.state.entries),
        ]

    def regions(self, state: EventPage, viewer: Viewer) -> Regions:
        _require_follower(state.state, viewer)
        return _own_part(state.state, viewer.user_id) | state.shared

    def tells_of(self, state: EventPage) -> Collection[str]:
        return [table.url for table in state.state.tables]


@dataclass(frozen=True)
class StandingsScreen(EventScreen):
    """It keeps the player's own part, so that it too takes them to their next table."""

    def shared_regions(self, state: TournamentState) -> Regions:
        heats = tuple(range(1, state.tournament.heat + 1))
        rows = tuple(tuple(one.as_row(heats)) for one in state.standings)
        return {"full_standings": region("full_standings", heats=heats, rows=rows)}


@dataclass(frozen=True)
class ProjectorScreen(EventScreen):
    def shared_regions(self, state: TournamentState) -> Regions:
        """It is told no table's address."""
        tournament = state.tournament
        tables = tuple(table._replace(url="") for table in state.tables if not tournament.is_over)
        return _overview(state) | _phase(tournament) | {"heat_tables": region("heat_tables", tables=tables)}

    def regions(self, state: EventPage, viewer: Viewer) -> Regions:
        if not viewer.display_id:
            _require_follower(state.state, viewer)
        return state.shared


class PlayerRow(NamedTuple):
    id: int
    key: str
    name: str
    state: str

    @classmethod
    def of(cls, entry: Entry, user: User) -> "PlayerRow":
        state = "removed" if entry.removed else "withdrawn" if entry.withdrawn else ""
        return cls(entry.pk, person_key(user), entry.name, state or ("" if entry.is_present else "away"))


@dataclass(frozen=True)
class PlayersScreen(EventScreen):
    """The organiser's list."""

    def shared_regions(self, state: TournamentState) -> Regions:
        entries = sorted(state.entries.values(), key=lambda one: fold(one.name))
        rows = tuple(PlayerRow.of(one, one.user) for one in entries if one.user)
        return {"entrants": region("entrants", slug=self.slug, players=rows)}

    def topics(self, state: EventPage) -> Iterable[News]:
        return [TournamentChanged(state.state.tournament.pk), *map(UserChanged, state.state.entries)]

    def regions(self, state: EventPage, viewer: Viewer) -> Regions:
        require_organiser_id(viewer.user_id, state.state.tournament)
        return phase(state.state.tournament.name) | state.shared

    def tells_of(self, state: EventPage) -> Collection[str]:
        return ()


def _require_follower(state: TournamentState, viewer: Viewer) -> None:
    if not may_follow(viewer.user_id, state.tournament, state.entries.get(viewer.user_id or 0)):
        raise private_event()


def _overview(state: TournamentState) -> Regions:
    """What everyone who may follow the event sees, the projector included."""
    tournament = state.tournament
    present = [entry.name for entry in state.entries.values() if entry.is_present]
    leaders = tuple(LeaderRow.of(one) for one in state.standings if one.rank <= RANKS_SHOWN)
    steps = sum(row.rank <= RANKS_ON_STEPS and row.points > 0 for row in leaders) if tournament.is_over else 0
    return {
        "heat": _clock(tournament, tournament.seconds_left(time.time())),
        "present": region(
            "present",
            count=len(present),
            names=() if tournament.heat else tuple(reversed(present)),  # a newcomer looks for theirs
            is_over=tournament.is_over,
        ),
        "leaders": region(
            "leaders", rows=leaders, steps=steps, is_final=tournament.is_over and not tournament.is_cancelled
        ),
        "heat_tables": region("heat_tables", tables=() if tournament.is_over else state.tables),
    }


def _own_part(state: TournamentState, user_id: int | None) -> Regions:
    tournament, entry = state.tournament, state.entries.get(user_id or 0)
    mine = next((one for one in state.standings if one.entry == entry), None)
    table = state.playing_at.get(entry.pk) if entry else None
    standing: Literal["outside", "removed", "withdrawn", "entered"] = "outside"
    if entry:
        standing = "removed" if entry.removed else "withdrawn" if entry.withdrawn else "entered"
    is_waiting = tournament.status == Tournament.Status.WAITING
    regions = {
        **_phase(tournament, standing),
        "my_entry": region(
            "my_entry",
            slug=tournament.slug,
            standing=standing,
            name=entry.name if entry else "",
            numbered_as=entry.name if entry and entry.name.startswith(f"{entry.user} ") else "",
            table_url=table.url if table else "",
            score=(mine.rank, mine.points) if mine else (),
            stage=_stage(tournament),
            may_start=is_waiting and not is_organiser(user_id, tournament) and may_start(state, user_id),
            has_last_game=tournament.heat >= tournament.heats,
        ),
    }
    if is_organiser(user_id, tournament):
        regions["controls"] = region(
            "controls",
            slug=tournament.slug,
            stage=_stage(tournament),
            is_paused=tournament.paused_at is not None,
            deadline=int(tournament.deadline),
        )
    return regions


def _clock(tournament: Tournament, left: float) -> Region:
    is_timed = tournament.status in Tournament.UNDER_WAY
    return region(
        "heat",
        heat=tournament.heat + (tournament.status == Tournament.Status.BREAK),
        heats=tournament.heats,
        status=tournament.status,
        is_late=bool(tournament.starts_at and tournament.starts_at.timestamp() < time.time() - ON_TIME),
        is_paused=tournament.paused_at is not None,
        left=max(0, round(left)) if is_timed else 0,
        is_added_time=left <= 0 and tournament.status == Tournament.Status.PLAYING,
    )


def _stage(tournament: Tournament) -> str:
    return "under_way" if tournament.status in Tournament.UNDER_WAY else str(tournament.status)


def _phase(tournament: Tournament, standing: str = "") -> Regions:
    terms = [
        getattr(tournament, name) for name in ("starts_at", "heats", "game_seconds", "turn_seconds", "rules")
    ]
    return phase(standing, _stage(tournament), tournament.name, terms)
