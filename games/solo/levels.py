"""Someone's record against each level of bot."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, Subquery

from accounts.models import User
from games.bots import LEVELS
from games.models import Seat


class LevelRecord(NamedTuple):
    level: str
    games: int = 0
    wins: int = 0


def record_against_bots(user: User) -> list[LevelRecord]:
    """From easy to expert. It counts the games in which every other seat was a bot of one level."""
    others = Seat.objects.filter(game=OuterRef("game")).exclude(pk=OuterRef("pk"))
    without_people = user.seats.filter(~Exists(others.filter(bot="")))  # first, since it is the cheapest test
    seats = without_people.annotate(level=Subquery(others.values("bot")[:1]))
    alone = seats.filter(~Exists(others.exclude(bot=OuterRef("level"))))
    totals = alone.totals_by("level")
    return [LevelRecord(level, *totals.get(level, (0, 0))) for level in LEVELS]
