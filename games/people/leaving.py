"""What others must not be left waiting for when someone logs out, is banned or is deleted."""

from contextlib import suppress

from django.db import transaction

from accounts.models import User
from accounts.presence import awaited_since
from games.errors import RequestError
from games.groups.holdings import replace_banned_organiser
from games.lobbies import membership, programs
from games.lobbies.editing import editing
from games.locking import lock_tables_of
from games.models import Lobby, Seat
from games.play import commit, turns
from games.play.players import with_current_players
from games.play.table import Table


@transaction.atomic
def log_out(user: User) -> None:
    """They count as away too long at once, which ends by itself if another of their devices is open."""
    lock_tables_of(user)
    pass_hosting_on(user)
    User.objects.filter(pk=user.pk).update(last_seen=awaited_since())


def withdraw(user: User) -> None:
    """Take a user and their programs out of their lobbies, and give their seats to bots."""

    def stand_in(table: Table, _now: float) -> Table:
        seat = table.seat_of(user.pk)
        return table if seat is None else turns.stand_in(table, seat)

    pass_hosting_on(user)
    for lobby_id in user.memberships.values_list("lobby", flat=True):
        with suppress(RequestError):  # the game has just started, and the next line covers it
            membership.leave(lobby_id, user)
    commit.change_games_of(user.pk, stand_in)
    for program in user.programs.all():
        programs.leave_all(program)
    user.displays.all().delete()
    replace_banned_organiser(user)


def pass_hosting_on(user: User) -> None:
    """At each unfinished table that has someone else to take it, preferring whoever is there."""
    for lobby_id in Lobby.objects.unfinished().filter(host=user).order_by("pk").values_list("pk", flat=True):
        with editing(lobby_id, must_be_open=False) as lobby:
            if member := lobby.members.exclude(user=None).exclude(user=user).order_by("away", "pk").first():
                membership.make_host(lobby, member)
            others = Seat.objects.filter(game=lobby_id).exclude(user=None).exclude(user=user)
            if seat := others.order_by("stand_in", "away_since", "index").first():
                lobby.host_id = seat.user_id
        if seat:
            commit.change(lobby_id, with_current_players)
