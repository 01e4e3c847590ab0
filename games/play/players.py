"""Brings a table up to date with its people, after a change of name, of user or of host."""

from accounts.models import User
from accounts.names import distinct_names
from games.models import Game, Lobby, Seat

from .table import Table


def with_current_players(table: Table, _now: float = 0) -> Table:
    """Everyone is named again, since a change to one name can add or remove a number on another."""
    users = User.objects.in_bulk([player.user_id for player in table.players if player.user_id])
    names = distinct_names(users.values())
    host_id = Lobby.objects.values_list("host", flat=True).get(pk=table.id)
    if table.kind is Game.Kind.EVENT:
        aliases = dict(Seat.objects.filter(game=table.id).exclude(alias="").values_list("index", "alias"))
        names |= {table.players[seat].user_id or 0: alias for seat, alias in aliases.items()}
    return table._replace(
        players=tuple(
            player._replace(
                name=names[user.pk],
                guest=user.is_guest,
                host=user.pk == host_id,
                avatar=user.avatar,
                colour=user.colour,
            )
            if (user := users.get(player.user_id))
            else player._replace(host=False)
            for player in table.players
        )
    )
