"""Who has a table open. Nothing here waits for a socket to say goodbye."""

from collections.abc import Collection
from datetime import timedelta

from django.utils import timezone

from accounts.models import User
from games import news
from games.models import Game, Lobby, Member
from games.play import clocks, commit
from games.play.table import Table

from .state import LobbyState


def mark_seen(at_tables: Collection[tuple[int, int]], online: Collection[int] = ()) -> None:
    """``at_tables`` holds (lobby, user) for people who have a place there."""
    now = timezone.now()
    if online:
        User.objects.filter(pk__in=online).update(last_seen=now)
    if not (lobby_ids := {lobby_id for lobby_id, _user in at_tables}):
        return
    members = Member.objects.filter(lobby__in=lobby_ids).values_list("pk", "lobby", "user")
    if present := [pk for pk, lobby_id, user in members if (lobby_id, user) in at_tables]:
        Member.objects.filter(pk__in=present).update(seen_at=now)
    Lobby.objects.filter(pk__in=lobby_ids).update(seen_at=now)
    if idle := Game.objects.filter(pk__in=lobby_ids, status=Game.Status.IDLE).values_list("pk", flat=True):
        commit.change_each(idle, clocks.wake)
        news.publish(news.ListingChanged())


def mark_seen_if_due(lobby_state: LobbyState, table: Table | None, user_id: int) -> None:
    """For a page that polls, which would otherwise write every second."""
    last_seen = (lobby_state.member(user_id) or lobby_state.lobby).seen_at
    if timezone.now() - last_seen > timedelta(seconds=10) or (table and table.status == Game.Status.IDLE):
        mark_seen({(lobby_state.lobby.pk, user_id)})
