"""Letting anyone with the link see a finished private game."""

from accounts.models import User
from games import access
from games.play import commit
from games.play.table import Table


def set_shared(game_id: int, user: User, shared: bool) -> None:
    def share(table: Table, _now: float) -> Table:
        access.require_seat(user.pk, table)
        access.require_secrets_revealed(table)
        return table._replace(shared=shared)

    commit.change(game_id, share)
