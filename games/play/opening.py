"""Opening a game. Every way of starting one ends here."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from games import news
from games.engine.proof import draw_seats
from games.models import Career, Game, Lobby, Program, Seat
from games.results import ratings

from . import commit, turns, unfinished
from .table import LoggedMove, Table


class Entrant(NamedTuple):
    """A person, or else a bot with its level and name."""

    user: User | None = None
    bot: str = ""
    bot_name: str = ""
    contribution: str = ""  # their browser's share of the shuffle
    shared_device: str = ""
    entry_id: int | None = None  # in an event
    alias: str = ""  # their name there
    program: Program | None = None


class KnownDeal(NamedTuple):
    """A seed that is already chosen, and any moves already made from it.

    They are played and logged one by one under the write lock, so they must be few.
    """

    seed: str
    moves: tuple[LoggedMove, ...] = ()


@transaction.atomic
def open_game(
    entrants: Sequence[Entrant],
    lobby: Lobby,
    start: KnownDeal | None = None,
    pace: Game.Pace = Game.Pace.NORMAL,
    kind: Game.Kind = Game.Kind.REGULAR,
) -> Game:
    """Seat the entrants and deal.

    ``lobby`` gives the options: rules, timer, title and who may watch. It needs no host and no members. Pass
    a new ``Lobby(...)`` when nobody has been waiting, and it is saved here.

    With no ``start``, the seed and the seating are drawn from the lobby's secret and the entrants'
    contributions, which proves the deal fair. With one, entrants sit in the order given, and the game has no
    proof and is not rated.

    Raises ``Conflict`` if one person would play alone and has too many such games already.
    """
    people = [entrant.user for entrant in entrants if entrant.user]
    if len(people) == 1 and kind is not Game.Kind.EVENT:
        unfinished.require_room_for_another(people[0])
    if start:
        seed, seated = start.seed, [entrant._replace(contribution="") for entrant in entrants]
    else:
        proof, order = draw_seats(lobby.secret, [entrant.contribution for entrant in entrants])
        seed = proof.seed
        seated = [
            entrants[index]._replace(contribution=contribution)
            for index, contribution in zip(order, proof.contributions, strict=True)
        ]
    lobby.status, lobby.seen_at = Lobby.Status.STARTED, timezone.now()
    lobby.size = max(lobby.size, len(entrants))
    lobby.save()
    game = Game.objects.create(
        lobby=lobby,
        seed=seed,
        rules=asdict(lobby.house_rules),
        pace=pace,
        kind=kind,
        rated=not start
        and kind is Game.Kind.REGULAR
        and ratings.prospect_of(lobby, entrants).verdict == "rated",
    )
    learners = learners_among(people)
    Seat.objects.bulk_create(
        Seat(
            game=game,
            index=index,
            ranked=bool(one.user and not one.user.is_guest),
            learning=one.user in learners,
            **one._asdict(),
        )
        for index, one in enumerate(seated)
    )

    def begin(table: Table, now: float) -> Table:
        for move in start.moves if start else ():
            table = turns.move(table, move.action, move.by, now)
        return table.with_new_turn(now)._replace(is_held=any(player.learning for player in table.players))

    commit.change(game.pk, begin)
    for person in people:
        news.publish(news.UserChanged(person.pk))
    if lobby.public:
        news.publish(news.ListingChanged())
    return game


def learners_among(people: Sequence[User]) -> list[User]:
    """Those who have never finished a game, unless they have turned hints off."""
    experienced = set(Career.objects.filter(user__in=people, games__gt=0).values_list("user", flat=True))
    return [person for person in people if person.hints and person.pk not in experienced]
