"""From a lobby to its game."""

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games import access
from games.engine.state import MIN_PLAYERS
from games.errors import Conflict
from games.models import Game
from games.play.opening import Entrant, open_game

from . import membership


def start(lobby_id: int, user: User, fill_to: int = 0) -> Game:
    """Deal, after adding bots until there are ``fill_to`` players."""
    with membership.editing(lobby_id) as lobby:
        access.require_host(user, lobby)
        for _bot in range(min(fill_to, lobby.size) - lobby.members.count()):
            membership.seat_bot(lobby, "normal")
        entrants = [
            Entrant(member.user, member.bot, member.bot_name, member.contribution)
            for member in lobby.members.select_related("user")
        ]
        if len(entrants) < MIN_PLAYERS:
            raise Conflict(
                "too_few", _("A game needs at least three players. Add a bot, or wait for someone.")
            )
        lobby.members.all().delete()
        return open_game(entrants, lobby)
