"""What the front page says of someone's play alone."""

from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import DateField, DateTimeField, Value

from games.lobbies.bot_games import usual_level_if
from games.models import Career, DailyTry


class SoloSummary(NamedTuple):
    usual_level: str
    has_played_today: bool  # today's deal, to its end
    streak: int  # days in a row on which they were dealt that day's deal


def solo_summary_of(user_id: int | None, today: date) -> SoloSummary:
    """In one query. Until today is over, a streak may end yesterday."""
    if not user_id:
        return SoloSummary(usual_level_if(has_won=False), False, 0)
    tries = DailyTry.objects.filter(game__seats__user=user_id, on_the_day=True)
    # A win at any game adds a row that has no day.
    wins = Career.objects.filter(user=user_id, wins__gt=0)
    no_day = (Value(None, DateField()), Value(None, DateTimeField()))
    ended = dict(tries.values_list("deal__day", "game__ended_at").union(wins.values_list(*no_day)))
    latest, streak = today if today in ended else today - timedelta(days=1), 0
    while latest - timedelta(days=streak) in ended:
        streak += 1
    return SoloSummary(usual_level_if(has_won=None in ended), bool(ended.get(today)), streak)
