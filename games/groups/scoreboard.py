"""A group's standings, seasons, duels and records, all derived from the seats of its finished games.

Reading thousands of games takes a moment, so the result is cached. Its key names everything that it depends
on, and is read from the database each time, so a stale copy is never used and a lost one is only made again.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import permutations
from typing import Literal, NamedTuple, TypeAlias

from django.core.cache import cache
from django.db.models import Count, Max, prefetch_related_objects

from games.models import Game, PlayerGroup, Season
from games.results.points import GameResult, SeatResult, evening_up_to, group_results_of

CACHED_FOR = 8 * 24 * 3600  # from one weekly evening to the next
CHART_POINTS = 60

RecordKind: TypeAlias = Literal["penalty", "comeback", "streak"]


class Line(NamedTuple):
    user_id: int
    games: int
    wins: int
    points: float


class PastSeason(NamedTuple):
    number: int
    ended_at: datetime
    champions: tuple[int, ...]  # user ids; none if their accounts have been deleted
    points: float


class Best(NamedTuple):
    """One person's best at one kind of record, and when they first reached it."""

    value: int
    reached_at: datetime


class Scoreboard(NamedTuple):
    """It covers everyone who has played. Pages show the lines of present members."""

    evening: tuple[Line, ...]  # the latest one
    last_game_at: datetime | None
    season: tuple[Line, ...]
    all_time: tuple[Line, ...]
    past_seasons: tuple[PastSeason, ...]
    ahead: Counter[tuple[int, int]]  # how often the first finished ahead of the second
    bests: dict[RecordKind, dict[int, Best]]
    progress: dict[int, list[float]]  # each person's points through this season, from 0


def scoreboard_of(group: PlayerGroup) -> Scoreboard:
    games, seasons = Game.objects.filter(lobby__group=group), list(group.past_seasons.all())
    ended = games.aggregate(count=Count("ended_at"), latest=Max("ended_at"))
    latest = ended["latest"].timestamp() if ended["latest"] else 0
    key = f"scores:{group.pk}:{group.code}:{group.seats_moved}:{len(seasons)}:{ended['count']}:{latest}"
    if not isinstance(board := cache.get(key), Scoreboard):
        board = _tally(group_results_of(group.pk), seasons)
        cache.set(key, board, CACHED_FOR)
    return board


def _tally(results: list[GameResult], seasons: list[Season]) -> Scoreboard:
    prefetch_related_objects(seasons, "champions")
    past = [
        PastSeason(
            number, one.ended_at, tuple(sorted(user.pk for user in one.champions.all())), one.winning_points
        )
        for number, one in enumerate(seasons, 1)
    ]
    first = bisect_right(results, seasons[-1].ended_at, key=lambda result: result.ended_at) if seasons else 0
    last_game_at = results[-1].ended_at if results else None
    return Scoreboard(
        evening=_standings(evening_up_to(last_game_at, results)) if last_game_at else (),
        last_game_at=last_game_at,
        season=_standings(results[first:]),
        all_time=_standings(results),
        past_seasons=tuple(past),
        ahead=Counter(
            (one_id, other_id)
            for result in results
            for (one_id, one), (other_id, other) in permutations(_people(result), 2)
            if one.place < other.place
        ),
        bests=_bests(results),
        progress=_progress(results[first:]),
    )


def _people(result: GameResult) -> Iterator[tuple[int, SeatResult]]:
    return ((seat.user_id, seat) for seat in result.seats if seat.user_id and not seat.unscored)


def _standings(results: Sequence[GameResult]) -> tuple[Line, ...]:
    """By points, then wins, then fewer games."""
    lines: dict[int, Line] = {}
    for result in results:
        for user_id, seat in _people(result):
            so_far = lines.get(user_id) or Line(user_id, 0, 0, 0)
            lines[user_id] = Line(
                user_id, so_far.games + 1, so_far.wins + seat.won, so_far.points + seat.points
            )
    return tuple(
        sorted(lines.values(), key=lambda line: (-line.points, -line.wins, line.games, line.user_id))
    )


def _bests(results: Sequence[GameResult]) -> dict[RecordKind, dict[int, Best]]:
    """A streak is wins in a row among a person's own games. A game with no winner does not break it."""
    bests: dict[RecordKind, dict[int, Best]] = {"penalty": {}, "comeback": {}, "streak": {}}
    streaks: dict[int, int] = defaultdict(int)
    for result in results:
        for user_id, seat in _people(result):
            if result.has_winner:
                streaks[user_id] = streaks[user_id] + 1 if seat.won else 0
            reached: dict[RecordKind, int] = {
                "penalty": seat.biggest_penalty,
                "comeback": seat.comeback,
                "streak": streaks[user_id],
            }
            for kind, value in reached.items():
                if value and (user_id not in bests[kind] or value > bests[kind][user_id].value):
                    bests[kind][user_id] = Best(value, result.ended_at)
    return bests


def _progress(results: Sequence[GameResult]) -> dict[int, list[float]]:
    """A long season is sampled evenly, its last game included."""
    sampled = {round(step * len(results) / CHART_POINTS) for step in range(1, CHART_POINTS + 1)}
    totals = {user_id: 0.0 for result in results for user_id, _seat in _people(result)}
    progress = {user_id: [0.0] for user_id in totals}
    for played, result in enumerate(results, 1):
        for user_id, seat in _people(result):
            totals[user_id] += seat.points
        if played in sampled:
            for user_id, total in totals.items():
                progress[user_id].append(total)
    return progress
