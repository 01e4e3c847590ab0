"""Letting anyone with the link see a finished private game."""

from accounts.models import User
from games import access
from games.play import commit
from games.play.table import Table


def set_shared(game_id: int, user: User, shared: bool) -> None:
    def share(table: Table, _now: float) -> Table:
        access.require_may_share(user.pk, table)
        return table._replace(shared=shared)

    commit.change(game_id, share)
