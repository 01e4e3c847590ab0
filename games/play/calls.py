"""Calls a player back to a table that is waiting for them: once for each absence, not at each turn."""

from accounts.models import Notice
from games.models import Lobby
from games.people import notices

from .table import Table


def call_the_absent(before: Table, after: Table) -> None:
    awaited, released = _awaited(after), set[int | None]()
    if not after.has_same_setup(before) and not after.is_over:  # the end takes back every call
        released = _expected_back(before) - _expected_back(after)
    if not (released or (awaited and awaited != _awaited(before))):
        return
    lobby = Lobby.objects.only("slug", "group").get(pk=after.id)
    path = lobby.get_absolute_url()
    if released:
        notices.withdraw(user__in=released, kind=Notice.Kind.YOUR_TURN, path=path)
    if awaited and not Notice.objects.filter(user=awaited, kind__in=Notice.CALLS_TO_A_GAME, path=path):
        notices.tell(awaited, Notice.Kind.YOUR_TURN, path, group_id=lobby.group_id)


def may_call(before: Table, after: Table) -> bool:
    """Whether ``call_the_absent`` could write, and so wait for a lock on a user."""
    return not after.has_same_setup(before) or _awaited(after) not in (None, _awaited(before))


def _expected_back(table: Table) -> set[int | None]:
    return {one.user_id for one in table.players if not one.is_automatic and table.is_playing}


def _awaited(table: Table) -> int | None:
    on_turn = table.players[table.state.turn]
    is_missing = (on_turn.away or bool(table.nudged_at)) and not on_turn.is_automatic and table.is_playing
    has_company = is_missing and any(
        not (one.away or one.is_automatic or one is on_turn) for one in table.players
    )
    return on_turn.user_id if has_company else None
