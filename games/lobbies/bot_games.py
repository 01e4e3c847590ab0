"""Games against bots, which open in one request, with no lobby to wait in.

A fair deal needs the browser to see the hash of the site's secret before it sends its own randomness. With no
lobby to show that hash, the page that offers the game shows it, beside a ticket. The secret and the game's
address both follow from the ticket and the site's secret key, so nothing is stored until the game opens.
"""

from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise
from typing import Any, NamedTuple

from django.db import IntegrityError
from django.utils.crypto import salted_hmac

from accounts.models import User
from accounts.names import BOT_NAMES
from games.bots import LEVELS
from games.engine import HouseRules
from games.engine.proof import digest
from games.models import Career, Game, Lobby, Seat
from games.models.lobby import SLUG_LENGTH
from games.play.opening import Entrant, open_game
from games.play.table import Table

BOTS = 3
SHORT_GAME = HouseRules(first_round=3)


class OfferedDeal(NamedTuple):
    """What a page is told of a game that it may ask for."""

    ticket: str
    slug: str
    hash: str


def offer_deal(ticket: str) -> OfferedDeal:
    return OfferedDeal(ticket, _derive("slug", ticket)[:SLUG_LENGTH], digest(_derive("secret", ticket)))


def usual_level(user: User) -> str:
    return usual_level_if(has_won=Career.objects.filter(user=user, wins__gt=0).exists())


def usual_level_if(has_won: bool) -> str:
    return "normal" if has_won else "easy"


def level_earned(table: Table, user_id: int | None) -> str | None:
    """The next level up, if this user has just won alone against bots of one level and there is a higher."""
    seat = table.seat_of(user_id)
    if seat is None or not (table.worths and table.worths[seat].won):
        return None
    level, *others = {player.bot for other, player in enumerate(table.players) if other != seat}
    return None if others else dict(pairwise(LEVELS)).get(level)


def usual_pace(user: User) -> Game.Pace:
    """The bots' pace in this user's latest game."""
    last = user.seats.order_by("-game").values_list("game__pace", flat=True).first()
    return Game.Pace(last or Game.Pace.NORMAL)


def game_since(user: User, moment: datetime) -> Game | None:
    """An unfinished game of theirs against bots alone, begun since then."""
    own = Game.objects.filter(seats__user=user, ended_at=None, started_at__gt=moment, kind=Game.Kind.REGULAR)
    with_people = Seat.objects.filter(game__in=own, bot="").exclude(user=user).values("game")
    return own.exclude(pk__in=with_people).filter(lobby__group=None).defer("snapshot").last()


def play_bots(
    user: User, levels: Sequence[str], ticket: str = "", contribution: str = "", **options: Any
) -> Game:
    """Open a game between a user and one bot for each level. ``options`` are fields of ``Lobby``.

    A ticket deals one game only, since its secret is revealed at the end. Without an unused one, the game
    gets a new secret, and the browser will say that it could check nothing.
    """
    bots = [Entrant(bot=level, bot_name=name) for level, name in zip(levels, BOT_NAMES, strict=False)]
    entrants, pace = [Entrant(user, contribution=contribution), *bots], usual_pace(user)
    options = {"public": False, **options, "host": user, "size": len(entrants)}
    if ticket:
        slug = offer_deal(ticket).slug
        try:
            return open_game(
                entrants, Lobby(slug=slug, secret=_derive("secret", ticket), **options), pace=pace
            )
        except IntegrityError:
            if not Lobby.objects.filter(slug=slug).exists():
                raise
    return open_game(entrants, Lobby(**options), pace=pace)


def _derive(purpose: str, ticket: str) -> str:
    return salted_hmac(f"bot game {purpose}", ticket, algorithm="sha256").hexdigest()
