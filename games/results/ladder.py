"""The ratings of programs. The built-in levels keep fixed ratings, by which the others are measured."""

from typing import NamedTuple

from games.engine import HouseRules
from games.models import Career, Game, Program, Seat

from .ratings import LEADERS, RATED_LENGTHS, rate_seat

# The mu at which each level settles against three normal bots, as scripts/measure-yardsticks prints it.
YARDSTICKS = {"easy": 19.3, "normal": 25.0, "expert": 36.1}
YARDSTICK_SIGMA = 2.0
RATED_RULES = [HouseRules(first_round=length) for length in RATED_LENGTHS]


class Rung(NamedTuple):
    name: str
    rating: int
    rated_games: int | None  # None for a built-in level
    provisional: bool


def rate(game: Game, seats: list[Seat]) -> None:
    """After a game among bots. One owner's programs could help each other, so such a game does not count.

    A program that left or timed out comes last, even if that ended the game.
    """
    seated = Program.objects.select_for_update(no_key=True).filter(pk__in=[one.program_id for one in seats])
    programs = {program.pk: program for program in seated.order_by("pk")}
    has_rival_owners = len({program.owner_id for program in programs.values()}) == len(programs)
    if game.status == Game.Status.STOPPED or game.house_rules not in RATED_RULES or not has_rival_owners:
        return
    field = {seat: (YARDSTICKS[seat.bot], YARDSTICK_SIGMA) for seat in seats if seat.bot in YARDSTICKS}
    rated = {seat: programs[seat.program_id] for seat in seats if seat.program_id in programs}
    field |= {seat: (program.mu, program.sigma) for seat, program in rated.items()}
    for seat, program in rated.items() if len(field) > 1 else ():
        rate_seat(seat, program, field, left=[one for one in field if one.stand_in])
        program.save(update_fields=["mu", "sigma", "rated_games"])


def rungs() -> list[Rung]:
    best = Program.objects.allowed().filter(rated_games__gt=0).order_by("-mu")[:LEADERS]
    programs = [Rung(str(one), one.rating, one.rated_games, one.is_provisional) for one in best]
    levels = [Rung(level, Career(mu=mu).rating, None, False) for level, mu in YARDSTICKS.items()]
    return sorted(levels + programs, key=lambda rung: -rung.rating)
