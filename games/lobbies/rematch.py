"""From a finished game to the next one."""

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games import access
from games.bots import LEVELS
from games.errors import Conflict
from games.models import Lobby

from . import bot_games, membership, programs
from .editing import editing


def rematch_deal(lobby: Lobby) -> bot_games.OfferedDeal:
    """The deal of a rematch against bots alone, which opens at once."""
    return bot_games.offer_deal(f"rematch {lobby.slug}")


def rematch(lobby_id: int, user: User, contribution: str = "", level: str = "") -> Lobby:
    """Offer a rematch with the same host, options and bots, or accept the one on offer.

    Someone who played bots alone may ask for another ``level``.
    """
    with editing(lobby_id, must_be_open=False) as old:
        require_finished(old, user)
        if old.rematch and old.rematch.status != Lobby.Status.CLOSED:
            if old.rematch.status == Lobby.Status.OPEN:
                membership.join(old.rematch.pk, user)
            return old.rematch
        seats = list(old.game.seats.all())
        bots = tuple(seat.bot for seat in seats if seat.bot in LEVELS)
        options = {name: getattr(old, name) for name in (*Lobby.OPTIONS, "group_id")}
        options |= {"is_rematch": True, "first_of_run_id": old.run_id}
        if len(bots) == len(seats) - 1 and not old.group_id:  # a group's other members may want a seat
            ticket = rematch_deal(old).ticket
            levels = [level or bot for bot in bots]
            old.rematch = bot_games.play_bots(user, levels, ticket, contribution, **options).lobby
        else:
            host_played = any(seat.user_id and seat.user_id == old.host_id for seat in seats)
            host = old.host if host_played and access.is_in_group_of(old.host_id, old) else user
            old.rematch = membership.create(user, bots, host=host, size=len(seats), **options)
            programs.seat_again(old.pk, old.rematch.pk)
            old.game.seats.update(declined_rematch=False)  # those were answers to an earlier offer
        return old.rematch


def decline(lobby_id: int, user: User) -> None:
    """Say no to the rematch on offer, so that nobody waits. If the host says no, hosting passes on."""
    with editing(lobby_id, must_be_open=False) as old:
        require_finished(old, user)
        if old.rematch_id:
            with editing(old.rematch_id, must_be_open=False) as offered:
                if offered.status == Lobby.Status.OPEN:
                    membership.unseat(offered, user.pk)


def require_finished(lobby: Lobby, user: User) -> None:
    access.require_present(user, lobby)
    access.require_outside_an_event(lobby)
    if lobby.status != Lobby.Status.STARTED or not lobby.game.is_over:
        raise Conflict("still_running", _("Finish this game first."))
