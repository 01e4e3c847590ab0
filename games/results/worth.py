"""What a finished game was worth to each seat. It is decided here, once, as the game ends.

The answer is stored on the seat. Careers, groups, events and runs of rematches only add it up.
"""

from collections.abc import Sequence
from typing import NamedTuple

from games.models import Game, Seat

FIRST_PLACE = 60  # it divides evenly at every size of table


class Worth(NamedTuple):
    """These are also fields of ``Seat``."""

    points: float = 0
    won: bool = False
    unscored: str = ""  # a ``Seat.Unscored``, if the seat could earn nothing


def worths_of(game: Game, seats: Sequence[Seat]) -> tuple[Worth, ...]:
    """The seats have their places."""
    places = [seat.place or 0 for seat in seats]
    return tuple(
        Worth(unscored=reason)
        if (reason := _why_unscored(game, seat))
        else Worth(points_for(place, places), won=game.status == Game.Status.WON and place == 1)
        for seat, place in zip(seats, places, strict=True)
    )


def _why_unscored(game: Game, seat: Seat) -> str:
    if game.status not in Game.COUNTED:
        return Seat.Unscored.UNFINISHED.value
    return Seat.Unscored.LEFT.value if seat.stand_in else ""


def points_for(place: int, places: Sequence[int]) -> float:
    """In proportion to the rivals beaten, a tie being half. The mean is the same at any size of table."""
    beaten = sum(other > place for other in places) + (places.count(place) - 1) / 2
    return FIRST_PLACE * beaten / (len(places) - 1)
