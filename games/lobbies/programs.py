"""How a program gets a seat, and gives it up."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.presence import awaited_since
from games import access
from games.access import door
from games.engine import HouseRules
from games.errors import Conflict, RequestError, TooFast, lazy_format
from games.models import Game, Lobby, Program
from games.models.game import people_at
from games.models.lobby import LobbyQuerySet
from games.play import commit, turns
from games.play.opening import open_game
from games.play.table import Table
from games.results import ladder

from . import membership, start
from .editing import editing

TABLES_A_PROGRAM, TABLES_WITH_ONE_HOST = 5, 2


@transaction.atomic
def open_table(program: Program, levels: Sequence[str], size: int, rules: HouseRules, seconds: int) -> Lobby:
    """It is private and has no host. The first person to come hosts it."""
    opened = membership.open_lobby(public=False, size=size, rules=asdict(rules), turn_seconds=seconds)
    with editing(opened.pk) as lobby:
        for level in levels:
            membership.seat_bot(lobby, level)
        _seat(lobby, program)
    return lobby


def join(lobby_id: int, program: Program) -> None:
    with editing(lobby_id, must_be_open=False) as lobby:
        if not people_at(lobby).filter(program=program).exists():
            if lobby.status != Lobby.Status.OPEN:
                raise Conflict("not_open", _("This lobby is no longer open."))
            door.require_program_invited(program, lobby)
            _seat(lobby, program)


def add(lobby_id: int, host: User, program_id: int) -> None:
    with editing(lobby_id) as lobby:
        access.require_host(host, lobby)
        if not (program := Program.objects.online().filter(pk=program_id).first()):
            raise Conflict("unavailable", _("That bot is not available."))
        if not lobby.members.filter(program=program).exists():
            _seat(lobby, program)


def seat_again(game_id: int, rematch_id: int) -> None:
    """Those who played a game to its end, and are still online and free."""
    for program in Program.objects.online().filter(seats__game=game_id, seats__stand_in=False):
        with suppress(RequestError), editing(rematch_id) as lobby:
            _seat(lobby, program)


def leave(lobby_id: int, program: Program) -> None:
    """Once the game has begun, a built-in bot plays on for it, and it cannot come back."""

    def stand_in(table: Table, _now: float) -> Table:
        seat = table.seat_of_program(program.pk)
        return table if seat is None else turns.stand_in(table, seat)

    with editing(lobby_id, must_be_open=False) as lobby:
        if lobby.status == Lobby.Status.STARTED:
            commit.change(lobby_id, stand_in)
        lobby.members.filter(program=program).delete()
        is_deserted = _belongs_to_programs(lobby) and not lobby.members.exclude(program=None).exists()
        if is_deserted and lobby.status == Lobby.Status.OPEN:
            membership.close(lobby)


def leave_all(program: Program) -> None:
    for lobby_id in _tables_of(program).order_by("pk").values_list("pk", flat=True):
        leave(lobby_id, program)


def _tables_of(program: Program) -> LobbyQuerySet:
    playing = program.seats.filter(place=None, stand_in=False).values("game")
    return Lobby.objects.filter(Q(pk__in=program.memberships.values("lobby")) | Q(pk__in=playing))


def _seat(lobby: Lobby, program: Program) -> None:
    """A table that its people have left does not count towards the limit, or anyone could use it up."""
    door.require_not_shunned(program.owner, lobby)
    in_use = _tables_of(program).filter(Q(host=None) | Q(seen_at__gt=awaited_since()))
    hosts: list[int | None] = list(in_use.values_list("host", flat=True))
    if lobby.host_id not in (None, program.owner_id) and (
        hosts.count(lobby.host_id) >= TABLES_WITH_ONE_HOST
        or program.owner.blocks.filter(blocked=lobby.host_id)
    ):
        raise Conflict("unavailable", _("That bot is not available."))
    if len(hosts) >= TABLES_A_PROGRAM:
        message = _("A bot can sit at %(limit)d tables at once.")
        raise TooFast("too_many_tables", lazy_format(message, limit=TABLES_A_PROGRAM))
    membership.seat_program(lobby, program)
    members = list(lobby.members.all())
    if _belongs_to_programs(lobby) and len(members) == lobby.size:
        lobby.members.all().delete()
        open_game(start.entrants_of(members), lobby, pace=Game.Pace.INSTANT, kind=Game.Kind.BOTS)
        Game.objects.filter(pk=lobby.pk).update(rated=ladder.counts(lobby.house_rules, members))


def _belongs_to_programs(lobby: Lobby) -> bool:
    return not (lobby.host_id or lobby.group_id)
