"""What a finished game was worth to each seat. It is decided here, once, as the game ends.

Points are earned by play, against people who were there. The answer is stored on the seat, and careers,
groups, events and runs of rematches only add it up.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

from django.db.models import QuerySet

from games.models import Game, Move, Removal, Seat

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
    turns, began_with_a_person = _turns_of(game, seats)
    if reason := _why_nobody_scores(game, seats):
        return (Worth(unscored=reason.value),) * len(seats)
    # A latecomer is company only by playing enough to score, and someone who was put out is none.
    began_with_a_person -= set(
        Removal.objects.filter(seats__game=game).values_list("seats__index", flat=True)
    )
    scoring = {seat.index for seat in seats if not (seat.bot or _why_unscored(seat, turns[seat.index]))}
    is_alone = len(scoring | began_with_a_person) < 2 and _needs_company(game)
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


def _turns_of(game: Game, seats: Sequence[Seat]) -> tuple[dict[int, Turns], set[int]]:
    """Each seat's turns, and the seats that were played by the person to whom they were dealt.

    To a latecomer, every turn from before they sat down is a bot's, whoever played it.
    """
    turns: dict[int, Turns] = defaultdict(Counter)
    taken_over, began_with_a_person = set(), set()
    for index, by, at in game.moves.turns().order_by("sequence").values_list("seat", "by", "at"):
        joined_at = seats[index].joined_at
        is_before_joining = joined_at is not None and at < joined_at.timestamp()
        turns[index][Move.By.BOT if is_before_joining else by] += 1
        if by == Move.By.BOT or (joined_at and not is_before_joining):
            taken_over.add(index)
        elif by == Move.By.PLAYER and index not in taken_over:
            began_with_a_person.add(index)
    return turns, began_with_a_person


def _why_nobody_scores(game: Game, seats: Sequence[Seat]) -> Unscored | None:
    """A game with no winner counts once it is under way. It takes two people to agree on its end."""
    if game.status not in Game.COUNTED:
        return Unscored.UNFINISHED
    if game.status == Game.Status.AGREED and sum(not (seat.bot or seat.stand_in) for seat in seats) < 2:
        return Unscored.UNFINISHED
    if game.status != Game.Status.WON and not _is_under_way(game):
        return Unscored.TOO_SHORT
    return None


def _is_under_way(game: Game) -> bool:
    """In a heat that got going at any table, once around is enough, so that a slower table still counts."""
    return game.moves.turns().count() >= game.seats.count() and any(
        one.status == Game.Status.WON or one.moves.turns().count() >= LEAST_TURNS_A_SEAT * one.seats.count()
        for one in chain([game], _heat_of(game).defer("snapshot"))
    )


def _heat_of(game: Game) -> QuerySet[Game]:
    lobby = game.lobby
    heat = Game.objects.filter(lobby__tournament=lobby.tournament_id, lobby__heat=lobby.heat)
    return heat if lobby.tournament_id else heat.none()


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


def _needs_company(game: Game) -> bool:
    """Nobody can pull ahead in a group by playing bots.

    An event chooses the tables, so there it is enough that someone else played in the heat.
    """
    if game.lobby.tournament_id:
        by_people = Move.objects.filter(game__in=_heat_of(game), by=Move.By.PLAYER)
        return by_people.values("game", "seat").distinct().count() < 2
    return game.lobby.group_id is not None


def points_for(place: int, places: Sequence[int]) -> float:
    """In proportion to the rivals beaten, a tie being half. The mean is the same at any size of table."""
    beaten = sum(other > place for other in places) + (places.count(place) - 1) / 2
    return FIRST_PLACE * beaten / (len(places) - 1)
