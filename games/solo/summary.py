"""What the front page says of someone's play alone."""

from datetime import timedelta
from typing import NamedTuple

from django.db.models import FilteredRelation, Q
from django.utils import timezone

from accounts.models import User
from games.lobbies.bot_games import level_after
from games.models import DailyTry


class SoloSummary(NamedTuple):
    usual_level: str
    has_played_today: bool  # today's deal, to its end
    streak: int  # days in a row on which they were dealt that day's deal


def solo_summary_of(user_id: int | None) -> SoloSummary:
    """In one query. Until today is over, a streak may end yesterday."""
    if not user_id:
        return SoloSummary(level_after(wins=0), False, 0)
    tries = DailyTry.objects.filter(game__seats__user=user_id, on_the_day=True).values("game")
    rows = (
        User.objects.filter(pk=user_id)
        .annotate(daily=FilteredRelation("seats", condition=Q(seats__game__in=tries)))
        .values_list("career__wins", "daily__game__daily_try__deal__day", "daily__game__ended_at")
    )
    ended, today = {day: ended_at for _wins, day, ended_at in rows}, timezone.localdate()
    latest, streak = today if today in ended else today - timedelta(days=1), 0
    while latest - timedelta(days=streak) in ended:
        streak += 1
    return SoloSummary(level_after(wins=rows[0][0] or 0), bool(ended.get(today)), streak)
