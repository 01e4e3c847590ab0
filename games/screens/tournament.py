"""An event's page and its projector, and the strip that shows its clock at a table."""

import time
from typing import Literal, NamedTuple

from games.access.tournaments import is_organiser, may_follow, may_start
from games.models import Lobby, Tournament
from games.tournaments.standings import Standing
from games.tournaments.state import TournamentState

from .looks import Look, look_of
from .region import Region, Regions, region

LEADERS_SHOWN, NAMES_SHOWN = 10, 60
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


def shared_regions(state: TournamentState) -> Regions:
    """What everyone who may follow the event sees, the projector included."""
    tournament = state.tournament
    present = [entry.name for entry in state.entries.values() if entry.is_present]
    has_results = any(standing.by_heat for standing in state.standings)
    leaders = tuple(map(LeaderRow.of, state.standings[:LEADERS_SHOWN])) if has_results else ()
    return {
        "heat": _clock(tournament, tournament.seconds_left(time.time())),
        "present": region(
            "present",
            count=len(present),
            names=tuple(present[-NAMES_SHOWN:]) if not tournament.heat else (),
            is_over=tournament.is_over,
        ),
        "leaders": region("leaders", rows=leaders, is_final=tournament.is_over),
        "heat_tables": region("heat_tables", tables=() if tournament.is_over else state.tables),
    }


def page_regions(state: TournamentState, user_id: int | None, shared: Regions) -> Regions:
    tournament, entry = state.tournament, state.entries.get(user_id or 0)
    if not may_follow(user_id, tournament, entry):
        return {"phase": region("phase", name="private")}
    mine = next((one for one in state.standings if entry and one.entry.pk == entry.pk and one.by_heat), None)
    table = state.playing_at.get(entry.pk) if entry else None
    standing: Literal["outside", "removed", "withdrawn", "entered"] = "outside"
    if entry:
        standing = "removed" if entry.removed else "withdrawn" if entry.withdrawn else "entered"
    is_waiting = tournament.status == Tournament.Status.WAITING
    regions = {
        # The rest of the page shows these, so it is loaded again when one changes.
        "phase": region(
            "phase", name=f"{standing} {_stage(tournament)} {tournament.name} {_terms(tournament)}"
        ),
        "my_entry": region(
            "my_entry",
            standing=standing,
            name=entry.name if entry else "",
            table_url=table.url if table else "",
            score=(mine.rank, mine.points) if mine else (),
            stage=_stage(tournament),
            may_start=is_waiting and not is_organiser(user_id, tournament) and may_start(state, user_id),
            has_last_game=tournament.heat >= tournament.heats,
        ),
        **shared,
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


def projector_regions(state: TournamentState) -> Regions:
    """It is told no table's address."""
    tournament = state.tournament
    tables = tuple(table._replace(url="") for table in state.tables if not tournament.is_over)
    return shared_regions(state) | {
        "phase": region("phase", name=f"{_stage(tournament)} {tournament.name} {_terms(tournament)}"),
        "heat_tables": region("heat_tables", tables=tables),
    }


def clock_at_table(lobby: Lobby, is_over: bool, url: str) -> Region:
    """``url`` is the event's page, for those who may go there."""
    tournament = lobby.tournament
    assert tournament
    left = tournament.seconds_left(time.time())
    return region(
        "heat",
        url=url,
        heat=lobby.heat,
        heats=tournament.heats,
        status="" if is_over else Tournament.Status.PLAYING,
        is_paused=tournament.paused_at is not None,
        left=max(0, round(left + lobby.added_seconds)),
        is_added_time=left <= 0 < lobby.added_seconds,
    )


def _clock(tournament: Tournament, left: float) -> Region:
    is_timed = tournament.status in Tournament.UNDER_WAY
    return region(
        "heat",
        heat=tournament.heat + (tournament.status == Tournament.Status.BREAK),
        heats=tournament.heats,
        status=tournament.status,
        is_paused=tournament.paused_at is not None,
        left=max(0, round(left)) if is_timed else 0,
        is_added_time=left <= 0 and tournament.status == Tournament.Status.PLAYING,
    )


def _stage(tournament: Tournament) -> str:
    return "under_way" if tournament.status in Tournament.UNDER_WAY else str(tournament.status)


def _terms(tournament: Tournament) -> str:
    return f"{tournament.starts_at} {tournament.heats} {tournament.game_seconds}"
