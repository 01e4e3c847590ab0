"""How people did at the daily deal. Everything here is worked out from the tries."""

from datetime import date
from typing import NamedTuple

from django.db.models import Count, Q

from games.models import DailyTry


class Field(NamedTuple):
    """The tries that were dealt on a deal's own day, and have ended."""

    players: int
    under_par: int
    at_par: int
    over_par: int
    not_won: int
    behind_me: int


class Day(NamedTuple):
    """One person's try at one day's deal, if they have had it."""

    day: date
    is_tried: bool = False
    is_over: bool = False
    winning_turns: int | None = None


def field_of(mine: DailyTry) -> Field:
    tries = mine.deal.tries.filter(on_the_day=True, game__ended_at__isnull=False)
    par, no_win = mine.deal.par, Q(winning_turns=None)
    behind = no_win | Q(winning_turns__gt=mine.winning_turns) if mine.winning_turns else Q(pk=None)
    return Field(
        **tries.aggregate(
            players=Count("pk"),
            under_par=Count("pk", filter=Q(winning_turns__lt=par)),
            at_par=Count("pk", filter=Q(winning_turns=par)),
            over_par=Count("pk", filter=Q(winning_turns__gt=par)),
            not_won=Count("pk", filter=no_win),
            behind_me=Count("pk", filter=behind),
        )
    )


def days_of(user_id: int | None, days: list[date]) -> list[Day]:
    found = {}
    if user_id:
        tries = DailyTry.objects.filter(game__seats__user=user_id, deal__day__in=days)
        rows = tries.values_list("deal__day", "game__ended_at", "winning_turns")
        found = {day: Day(day, True, bool(ended), turns) for day, ended, turns in rows}
    return [found.get(day, Day(day)) for day in days]
