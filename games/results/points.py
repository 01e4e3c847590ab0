"""The results of finished games, and the running score of a group's evening or of a run of rematches.

No total is stored: each is read from the seats of finished games.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple, TypeAlias

from django.db.models import QuerySet
from django.utils import timezone

from games.models import Game, Lobby, NotedGame, NotedPlace, Seat

EVENING_ENDS_AFTER = timedelta(hours=6)  # without a game, so that midnight does not cut an evening in two
LONGEST_EVENING = timedelta(hours=24)

Totals: TypeAlias = Mapping[int | str, float]  # by user id, or by a bot's name


class SeatResult(NamedTuple):
    user_id: int | None
    bot_name: str
    entry_id: int | None
    place: int
    points: float
    won: bool
    unscored: str
    biggest_penalty: int
    comeback: int


class GameResult(NamedTuple):
    ended_at: datetime
    heat: int  # in an event
    has_winner: bool
    seats: list[SeatResult]


def results_of(games: QuerySet[Game]) -> list[GameResult]:
    """Those that ended with a winner or by agreement, in the order in which they ended."""
    counted = games.filter(status__in=Game.COUNTED)
    ordered = counted.order_by("ended_at", "pk").values_list("pk", "ended_at", "lobby__heat", "status")
    results = {
        pk: GameResult(ended_at, heat, status == Game.Status.WON, [])
        for pk, ended_at, heat, status in ordered
        if ended_at
    }
    seats = Seat.objects.filter(game__in=counted.values("pk")).order_by() if results else Seat.objects.none()
    for game_id, *fields in seats.values_list("game", *SeatResult._fields):
        if game_id in results:  # unless it ended between the two queries
            results[game_id].seats.append(SeatResult(*fields))
    return list(results.values())


def group_results_of(group_id: int, **when: datetime) -> list[GameResult]:
    """On the site and with real cards. Those in which no person scored neither begin nor prolong an evening.

    ``when`` holds lookups on ``ended_at``.
    """
    played = results_of(Game.objects.filter(lobby__group=group_id, **when))
    noted: dict[int, GameResult] = {}
    places = NotedPlace.objects.filter(game__in=NotedGame.objects.filter(group=group_id, **when))
    for game_id, ended_at, user_id, place, points in places.values_list(
        "game", "game__ended_at", "user", "place", "points"
    ):
        result = noted.setdefault(game_id, GameResult(ended_at, 0, True, []))
        result.seats.append(SeatResult(user_id, "", None, place, points, place == 1, "", 0, 0))
    scored = [one for one in played if any(not (s.bot_name or s.unscored) for s in one.seats)]
    return sorted([*scored, *noted.values()], key=lambda result: result.ended_at)


def evening_up_to(moment: datetime, results: Sequence[GameResult]) -> Sequence[GameResult]:
    """The last of these games, back to the latest long break."""
    first, later = len(results), moment
    while first:
        ended_at = results[first - 1].ended_at
        if later - ended_at > EVENING_ENDS_AFTER or moment - ended_at > LONGEST_EVENING:
            break
        first, later = first - 1, ended_at
    return results[first:]


def before(lobby: Lobby) -> Totals | None:
    """The running score before this lobby's game, or None if it is in no group and follows no other."""
    if lobby.tournament_id:
        return None  # the event has its own standings
    if lobby.group_id:
        own_end = Game.objects.filter(pk=lobby.pk).values_list("ended_at", flat=True).first()
        moment = own_end or timezone.now()
        recent = group_results_of(lobby.group_id, ended_at__gt=moment - LONGEST_EVENING, ended_at__lt=moment)
        results = evening_up_to(moment, recent)
    elif lobby.first_of_run_id:
        earlier = Lobby.objects.in_run(lobby.first_of_run_id).filter(pk__lt=lobby.pk)
        results = results_of(Game.objects.filter(lobby__in=earlier))
    else:
        return None
    totals: dict[int | str, float] = defaultdict(float)
    for result in results:
        for seat in result.seats:
            if scorer := seat.user_id or seat.bot_name:
                totals[scorer] += seat.points
    return dict(totals)
