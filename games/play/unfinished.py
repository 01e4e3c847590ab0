"""The limit on unfinished games against bots, each of which the server must keep moving."""

from django.conf import settings
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games.errors import Conflict, lazy_format
from games.locking import lock
from games.models import Game, Seat

MOST_GAMES_ALONE = 10


def require_room_for_another(user: User) -> None:
    """Call it in the transaction that opens the game. It counts only games that this user can end alone."""
    if not settings.RATE_LIMITED:
        return
    lock(User.objects.filter(pk=user.pk))  # or requests sent together would each find room
    other_people = Seat.objects.filter(game=OuterRef("game"), user__isnull=False).exclude(user=user)
    alone = user.seats.filter(~Exists(other_people), place=None).exclude(game__kind=Game.Kind.EVENT)
    if alone.count() >= MOST_GAMES_ALONE:
        message = _(
            "You already have %(limit)d unfinished games against bots. Resume one from the front page,"
            " then finish it or choose “End the game” in its menu."
        )
        raise Conflict("too_many_games", lazy_format(message, limit=MOST_GAMES_ALONE))
