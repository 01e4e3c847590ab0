"""What a finished game was worth to each seat. It is decided here, once, as the game ends.

Points are earned by play, against people who were there. The answer is stored on the seat, and careers,
groups, events and runs of rematches only add it up.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from django.db.models import Count

from games.models import Game, Move, Seat

FIRST_PLACE = 60  # it divides evenly at every size of table
LEAST_TURNS_A_SEAT = 3  # on average, for a game that has no winner

Turns: TypeAlias = Counter[str]  # one seat's, by who played them
Unscored = Seat.Unscored


class Worth(NamedTuple):
    """These are also fields of ``Seat``."""

    points: float = 0
    won: bool = False
    unscored: str = ""  # a ``Seat.Unscored``, if the seat could earn nothing


def worths_of(game: Game, seats: Sequence[Seat]) -> tuple[Worth, ...]:
    """The seats have their places."""
    turns: dict[int, Turns] = defaultdict(Counter)
    for index, by, count in game.moves.turns().order_by().values_list("seat", "by").annotate(Count("pk")):
        turns[index][by] = count
    if reason := _why_nobody_scores(game, seats, sum(one.total() for one in turns.values())):
        return (Worth(unscored=reason.value),) * len(seats)
    is_alone = _is_played_alone(game, sum(_was_there(seat, turns[seat.index]) for seat in seats))
    places = [seat.place or 0 for seat in seats]

    def worth_of(seat: Seat) -> Worth:
        if reason := _why_unscored(seat, turns[seat.index]):
            return Worth(unscored=reason.value)
        won = game.status == Game.Status.WON and seat.place == 1
        return (
            Worth(0, won, Unscored.ALONE.value)
            if is_alone
            else Worth(points_for(seat.place or 0, places), won)
        )

    return tuple(map(worth_of, seats))


def _why_nobody_scores(game: Game, seats: Sequence[Seat], turns: int) -> Unscored | None:
    """A game with no winner counts once it is under way. It takes two people to agree on its end."""
    if game.status not in Game.COUNTED:
        return Unscored.UNFINISHED
    if game.status == Game.Status.AGREED and sum(not (seat.bot or seat.stand_in) for seat in seats) < 2:
        return Unscored.UNFINISHED
    if game.status != Game.Status.WON and turns < LEAST_TURNS_A_SEAT * len(seats):
        return Unscored.TOO_SHORT
    return None


def _why_unscored(seat: Seat, turns: Turns) -> Unscored | None:
    """A person scores if they hold their seat at the end, and no bot played over half of its turns."""
    if seat.bot:
        return None
    if not _was_there(seat, turns):
        return Unscored.ABSENT
    if seat.stand_in:
        return Unscored.LEFT
    return (
        Unscored.MOSTLY_A_BOT if 2 * (turns[Move.By.BOT] + turns[Move.By.STAND_IN]) > turns.total() else None
    )


def _was_there(seat: Seat, turns: Turns) -> bool:
    """Whether a person played this seat at all, or was ready to when the game ended before their turn."""
    is_ready = not (seat.bot or seat.stand_in or turns[Move.By.TIMEOUT] or turns[Move.By.STAND_IN])
    return bool(turns[Move.By.PLAYER]) or is_ready


def _is_played_alone(game: Game, people_there: int) -> bool:
    """Nobody can pull ahead in a group by playing bots.

    An event chooses the tables, so there it is enough that the heat had someone else.
    """
    lobby = game.lobby
    if lobby.tournament_id:
        heat = Seat.objects.filter(game__lobby__tournament=lobby.tournament_id, game__lobby__heat=lobby.heat)
        return people_there < 2 and heat.exclude(entry=None).count() < 2
    return lobby.group_id is not None and people_there < 2


def points_for(place: int, places: Sequence[int]) -> float:
    """In proportion to the rivals beaten, a tie being half. The mean is the same at any size of table."""
    beaten = sum(other > place for other in places) + (places.count(place) - 1) / 2
    return FIRST_PLACE * beaten / (len(places) - 1)
