"""From a lobby to its game."""

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from games import access
from games.engine.state import MIN_PLAYERS
from games.errors import Conflict
from games.models import Game, Lobby
from games.play.opening import Entrant, open_game

from . import membership, presence
from .editing import editing


def start(lobby_id: int, user: User, fill_to: int = 0) -> Game:
    """Deal, after adding bots until there are ``fill_to`` players. A second Start finds the game begun."""
    with editing(lobby_id, must_be_open=False) as lobby:
        if lobby.status != Lobby.Status.OPEN:
            if game := Game.objects.filter(pk=lobby_id, seats__user=user).first():
                return game
            raise Conflict("not_open", _("This lobby is no longer open."))
        access.require_may_start(user, lobby)
        for _bot in range(min(fill_to, lobby.size) - lobby.members.count()):
            membership.seat_bot(lobby, "normal")
        return _deal(lobby)


def countdowns_due() -> QuerySet[Lobby]:
    return Lobby.objects.filter(status=Lobby.Status.OPEN, starts_at__lte=timezone.now())


def after_countdown(claimed: Lobby) -> None:
    """Start a Quick game."""
    with editing(claimed.pk) as lobby:
        _deal(lobby)


def _deal(lobby: Lobby) -> Game:
    members = list(lobby.members.select_related("user"))
    if len(members) < MIN_PLAYERS:
        raise Conflict("too_few", _("A game needs at least three players. Add a bot, or wait for someone."))
    people = [member for member in members if member.user_id]
    if lobby.host_id not in [member.user_id for member in people]:  # a rematch that its host never answered
        membership.make_host(lobby, people[0])
    lobby.members.all().delete()
    game = open_game([Entrant(m.user, m.bot, m.bot_name, m.contribution) for m in members], lobby)
    presence.call_to_table(game, {one.user_id: one.seen_at for one in people if one.user_id and one.away})
    return game
