"""Looks after tables that people have walked away from."""

from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from games.errors import RequestError
from games.models import Game, Lobby, Member
from games.models.lobby import LISTED_WHILE_SEEN
from games.play import clocks, commit

from . import membership

LOBBY_CLOSED_AFTER = {True: timedelta(hours=1), False: timedelta(days=7)}  # by whether it is public


def sweep() -> None:
    unseen_since = timezone.now() - timedelta(seconds=settings.PAUSE_WHEN_UNSEEN)
    deserted = Game.objects.filter(status=Game.Status.PLAYING, lobby__seen_at__lt=unseen_since)
    commit.change_each(deserted.values_list("pk", flat=True), clocks.go_idle)
    _drop_absent_members()
    _close_idle_lobbies()


def restart_clocks() -> None:
    """Give every running game a fresh turn, after the site was away."""
    commit.change_each(
        Game.objects.filter(status=Game.Status.PLAYING).values_list("pk", flat=True), clocks.restart_clock
    )


def _drop_absent_members() -> None:
    """Otherwise people could wait in a public lobby for a host who has gone."""
    absent = Member.objects.filter(
        lobby__in=Lobby.objects.listed(),
        user__isnull=False,
        seen_at__lt=timezone.now() - LISTED_WHILE_SEEN * 1.25,
    )
    for member in absent.select_related("user"):
        with suppress(RequestError):  # the game started meanwhile
            assert member.user
            membership.leave(member.lobby_id, member.user)


def _close_idle_lobbies() -> None:
    for public, patience in LOBBY_CLOSED_AFTER.items():
        idle = Lobby.objects.filter(
            status=Lobby.Status.OPEN, public=public, seen_at__lt=timezone.now() - patience
        )
        for lobby_id in idle.values_list("pk", flat=True):
            with suppress(RequestError), membership.editing(lobby_id) as lobby:
                membership.close(lobby)
