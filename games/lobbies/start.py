"""From a lobby to its game."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from random import SystemRandom

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from games import access
from games.engine.state import MAX_PLAYERS, MIN_PLAYERS
from games.errors import Conflict
from games.models import Game, Lobby, Member
from games.play.opening import Entrant, open_game

from . import membership, presence
from .editing import editing


def start(lobby_id: int, user: User, fill_to: int = 0) -> Game:
    """Deal, after adding bots until there are ``fill_to`` players. A second Start finds the game begun."""
    with editing(lobby_id, must_be_open=False) as lobby:
        if lobby.status != Lobby.Status.OPEN:
            if game := game_dealt_from(lobby_id, user):
                return game
            raise Conflict("not_open", _("This lobby is no longer open."))
        access.require_may_start(user, lobby)
        _leave_out_those_on_call(lobby, besides=user)
        for _bot in range(min(fill_to, lobby.size) - lobby.members.count()):
            membership.seat_bot(lobby, "normal")
        return _deal(lobby)


def game_dealt_from(lobby_id: int, user: User) -> Game | None:
    """Their own, among the one or several games that this lobby has become."""
    return Game.objects.filter(Q(pk=lobby_id) | Q(lobby__split_from=lobby_id), seats__user=user).first()


def countdowns_due() -> QuerySet[Lobby]:
    return Lobby.objects.filter(status=Lobby.Status.OPEN, starts_at__lte=timezone.now())


def after_countdown(claimed: Lobby) -> None:
    """Start a Quick game."""
    with editing(claimed.pk) as lobby:
        _leave_out_those_on_call(lobby)
        _deal(lobby)


def _leave_out_those_on_call(lobby: Lobby, besides: User | None = None) -> None:
    """They have not answered, and a timed game would be lost without them. Bots make up the numbers."""
    absent = lobby.members.filter(away=True, on_call_until__isnull=False).exclude(user=besides)
    for user_id in list(absent.values_list("user", flat=True)) if lobby.public else ():
        membership.unseat(lobby, user_id, Notice.Kind.DEALT_WITHOUT)
        if lobby.members.count() < MIN_PLAYERS:
            membership.seat_bot(lobby, "normal")


def _deal(lobby: Lobby) -> Game:
    """Returns the lobby's own game. More people than one table seats get further games beside it."""
    members = list(lobby.members.select_related("user"))
    if len(members) < MIN_PLAYERS:
        raise Conflict("too_few", _("A game needs at least three players. Add a bot, or wait for someone."))
    lobby.members.all().delete()
    own, *others = sorted(
        split(members), key=lambda table: all(one.user_id != lobby.host_id for one in table)
    )
    options = {name: getattr(lobby, name) for name in (*Lobby.OPTIONS, "group_id")}
    for table in others:
        _deal_to(table, Lobby(split_from=lobby, size=len(table), **options))
    return _deal_to(own, lobby)


def split(members: Sequence[Member]) -> list[list[Member]]:
    """Into as few tables as will do, as even as can be. Two who share a device stay together."""
    if len(members) <= MAX_PLAYERS:
        return [list(members)]
    parties = defaultdict(list)
    for member in SystemRandom().sample(members, len(members)):
        parties[member.shared_device or member.pk].append(member)
    tables: list[list[Member]] = [[] for _table in range(ceil(len(members) / MAX_PLAYERS))]
    for party in sorted(parties.values(), key=len, reverse=True):
        min(tables, key=len).extend(party)
    return tables


def entrants_of(members: Sequence[Member]) -> list[Entrant]:
    return [
        Entrant(m.user, m.bot, m.bot_name, m.contribution, m.shared_device, program=m.program)
        for m in members
    ]


def _deal_to(members: list[Member], lobby: Lobby) -> Game:
    people = [member for member in members if member.user_id]
    if lobby.host_id not in [
        member.user_id for member in people
    ]:  # as in a rematch that its host never answered
        membership.make_host(lobby, people[0])
    game = open_game(entrants_of(members), lobby)
    presence.call_to_table(game, {one.user_id: one.seen_at for one in people if one.user_id and one.away})
    return game
