"""A group's unfinished tables, and the one button that leads to the right one."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from django.db import transaction
from django.db.models import Prefetch, Q
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from games import access
from games.access.door import is_welcome
from games.access.groups import require_member
from games.bots import LEVELS
from games.errors import Conflict, lazy_format
from games.lobbies import calls, latecomers, membership, rematch
from games.lobbies.editing import editing
from games.models import Game, Lobby, Member, PlayerGroup, Seat
from games.models.game import names_of
from games.people import notices

from .editing import locked_group

MOST_TABLES = 12  # open or unfinished


class GroupTable(NamedTuple):
    id: int
    url: str
    stage: Literal["open", "playing", "paused"]
    names: tuple[str, ...]
    user_ids: frozenset[int]
    has_room: bool  # in its lobby, or in a bot's place
    started_at: datetime


def tables_of(group: PlayerGroup) -> list[GroupTable]:
    """Oldest first. An event seats its own tables."""
    lobbies = (
        group.lobbies.unfinished()
        .filter(tournament=None)
        .select_related("game")
        .defer("game__snapshot")
        .order_by("pk")
    )
    members = Prefetch("members", Member.objects.select_related("user"))
    seats = Prefetch("game__seats", Seat.objects.select_related("user"))
    return [_as_table(lobby) for lobby in lobbies.prefetch_related(members, seats)]


def _as_table(lobby: Lobby) -> GroupTable:
    places: list[Member] | list[Seat]
    stage: Literal["open", "playing", "paused"]
    if lobby.status == Lobby.Status.OPEN:
        stage, places, started_at = "open", list(lobby.members.all()), lobby.created_at
        has_room = membership.has_room(lobby, list(lobby.members.all()))
    else:
        stage = "playing" if lobby.game.status == Game.Status.PLAYING else "paused"
        places, started_at = list(lobby.game.seats.all()), lobby.game.started_at
        has_room = any(seat.bot in LEVELS for seat in places)
    user_ids = frozenset(place.user_id for place in places if place.user_id)
    return GroupTable(
        lobby.pk, lobby.get_absolute_url(), stage, tuple(names_of(places)), user_ids, has_room, started_at
    )


def table_for(user_id: int, tables: Sequence[GroupTable]) -> GroupTable | None:
    """Where this member belongs now, if anywhere. What is going on tonight comes before a paused game."""
    mine = [table for table in tables if user_id in table.user_ids]
    free = sorted((table for table in tables if table.has_room), key=lambda table: len(table.user_ids))
    choices = (mine, "playing"), (mine, "open"), (free, "open"), (free, "playing"), (mine[::-1], "paused")
    return next((table for among, stage in choices for table in among if table.stage == stage), None)


@transaction.atomic
def go_to_table(group_id: int, user: User, new_game: bool = False) -> Lobby:
    """Seat a member at ``table_for``, or open a table. With ``new_game``, started games are passed over.

    The group's lock makes two people who press together end up at one table.
    """
    group = locked_group(group_id)
    require_member(user, group)
    tables = _welcoming(group, user)
    if table := table_for(user.pk, [one for one in tables if one.stage == "open" or not new_game]):
        lobby = Lobby.objects.select_for_update(no_key=True).get(pk=table.id)  # it may just have started
        if lobby.status == Lobby.Status.OPEN:
            membership.join(lobby.pk, user)
        elif table.stage == "playing" and user.pk not in table.user_ids:
            latecomers.take_bot_seat(lobby, user)
        return lobby
    _require_a_free_table(group)
    lobby = membership.create(user, **_usual_options(group))
    calls.call_group(lobby, user)
    return lobby


@transaction.atomic
def play_again(old: Lobby, user: User) -> Lobby:
    """A rematch of one of a group's games. A table that someone has just opened serves as the rematch."""
    assert old.group_id
    group = locked_group(old.group_id)
    with editing(old.pk, must_be_open=False) as locked:
        rematch.require_finished(locked, user)
        access.require_in_group_of(user.pk, locked)
        is_offered = bool(locked.rematch and locked.rematch.status != Lobby.Status.CLOSED)
        gathered_in = locked.split_from_id or locked.pk  # tables that were dealt together gather again
        together = Seat.objects.filter(Q(game=gathered_in) | Q(game__lobby__split_from=gathered_in))
        players = list(together.exclude(user=None).values_list("user", flat=True))
    if not is_offered:
        waiting = [
            one for one in _welcoming(group, user) if one.stage == "open" and one.user_ids & {*players}
        ]
        if table := table_for(user.pk, waiting):
            membership.join(table.id, user)
            return Lobby.objects.get(pk=table.id)
        _require_a_free_table(group)
    lobby = rematch.rematch(old.pk, user)
    if not is_offered:
        calls.call_group(lobby, user)
    return lobby


def _welcoming(group: PlayerGroup, user: User) -> list[GroupTable]:
    refusing = {
        one.pk for one in group.lobbies.unfinished().filter(tournament=None) if not is_welcome(user, one)
    }
    return [table for table in tables_of(group) if table.id not in refusing or user.pk in table.user_ids]


def _require_a_free_table(group: PlayerGroup) -> None:
    if group.lobbies.unfinished().filter(tournament=None).count() >= MOST_TABLES:
        message = _("This group already has %(limit)d unfinished games. Finish or end one first.")
        raise Conflict("too_many_tables", lazy_format(message, limit=MOST_TABLES))


def open_for(group: PlayerGroup, user_ids: set[int]) -> None:
    """Call these members to a table, which is opened with no host unless one is open. The group is locked."""
    tables = tables_of(group)
    if waiting := next((one for one in tables if one.stage == "open" and one.has_room), None):
        path = waiting.url
    elif len(tables) < MOST_TABLES:
        path = membership.open_lobby(**_usual_options(group)).get_absolute_url()
    else:
        path = group.get_absolute_url()
    notices.withdraw(user__in=user_ids, kind=Notice.Kind.TABLE_OPENED, path=path)
    notices.tell_each(
        user_ids - calls.seated_in(group.pk, away=False),
        Notice.Kind.TABLE_OPENED,
        path,
        group.pk,
        subject=group.name,
    )


def _usual_options(group: PlayerGroup) -> dict[str, Any]:
    return {"group": group, "public": False, **{name: getattr(group, name) for name in group.TABLE_OPTIONS}}
