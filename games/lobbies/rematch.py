"""From a finished game to the next one."""

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games import access
from games.errors import Conflict
from games.models import Lobby

from . import bot_games, membership


def rematch_deal(lobby: Lobby) -> bot_games.OfferedDeal:
    """The deal of a rematch against bots alone, which opens at once."""
    return bot_games.offer_deal(f"rematch {lobby.slug}")


def rematch(lobby_id: int, user: User, contribution: str = "") -> Lobby:
    """Offer a rematch with the same group and rules, or accept the one on offer."""
    with membership.editing(lobby_id, must_be_open=False) as old:
        access.require_present(user, old)
        if old.status != Lobby.Status.STARTED or not old.game.is_over:
            raise Conflict("still_running", _("Finish this game first."))
        if old.rematch and old.rematch.status != Lobby.Status.CLOSED:
            if old.rematch.status == Lobby.Status.OPEN:
                membership.join(old.rematch.pk, user)
            return old.rematch
        seats = list(old.game.seats.all())
        bots = tuple(seat.bot for seat in seats if seat.bot)
        options = {"is_rematch": True, **{name: getattr(old, name) for name in Lobby.OPTIONS}}
        if len(bots) == len(seats) - 1:
            old.rematch = bot_games.play_bots(
                user, bots, rematch_deal(old).ticket, contribution, **options
            ).lobby
        else:
            old.rematch = membership.create(user, bots, size=len(seats), **options)
        old.rematch.removed.set(old.removed.all())
        return old.rematch
