"""The ratings of programs. The built-in levels keep fixed ratings, by which the others are measured."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from games.engine import HouseRules
from games.models import Career, Member, Program, Seat

from .ratings import LEADERS, PAIR_LIMIT, RATED_LENGTHS, rate_seat

# The mu at which each level settles against three normal bots, as scripts/measure-yardsticks prints it.
YARDSTICKS = {"easy": 19.3, "normal": 25.0, "expert": 36.1}
YARDSTICK_SIGMA = 2.0
RATED_SEATS = 4
RATED_RULES = [HouseRules(first_round=length) for length in RATED_LENGTHS]


class Rung(NamedTuple):
    name: str
    rating: int
    rated_games: int | None  # None for a built-in level
    provisional: bool


def counts(rules: HouseRules, members: Sequence[Member]) -> bool:
    """Decided at the deal. The yardsticks hold for four seats, and one owner's programs could collude."""
    owners = [member.program.owner_id for member in members if member.program]
    return rules in RATED_RULES and len(members) == RATED_SEATS and len(set(owners)) == len(owners)


def rate(seats: list[Seat]) -> bool:
    """Returns whether any rating moved. A program that left or timed out comes last, and is no one's rival.

    Nor is one that it has met too often today, so that little can be gained from a friend's bot.
    """
    seated = Program.objects.select_for_update(no_key=True).filter(pk__in=[one.program_id for one in seats])
    programs = {program.pk: program for program in seated.order_by("pk")}
    rated = {seat: programs[seat.program_id] for seat in seats if seat.program_id in programs}
    levels = {seat: (YARDSTICKS[seat.bot], YARDSTICK_SIGMA) for seat in seats if seat.bot in YARDSTICKS}
    before = {seat: (program.mu, program.sigma) for seat, program in rated.items()}
    for seat, program in rated.items():
        rivals = [
            one for one in rated if one != seat and not (one.stand_in or _met_too_often(program, rated[one]))
        ]
        if levels or rivals:
            field = levels | {one: before[one] for one in (seat, *rivals)}
            rate_seat(seat, program, field, left=[seat] if seat.stand_in else [])
    Program.objects.bulk_update(rated.values(), ["mu", "sigma", "rated_games"])
    return any(seat.rating is not None for seat in seats)


def _met_too_often(program: Program, rival: Program) -> bool:
    today = program.seats.filter(game__rated=True, game__ended_at__gt=timezone.now() - timedelta(days=1))
    return today.filter(game__seats__program__owner=rival.owner_id).count() >= PAIR_LIMIT


def rungs() -> list[Rung]:
    best = Program.objects.allowed().filter(rated_games__gt=0).order_by("-mu")[:LEADERS]
    programs = [Rung(str(one), one.rating, one.rated_games, one.is_provisional) for one in best]
    levels = [Rung(level, Career(mu=mu).rating, None, False) for level, mu in YARDSTICKS.items()]
    return sorted(levels + programs, key=lambda rung: -rung.rating)
