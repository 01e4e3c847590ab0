"""Which table a display shows now. It moves from one to the next with nobody touching it."""

from datetime import timedelta

from django.utils import timezone

from accounts.presence import awaited_since
from games.access.displays import lobbies_open_to
from games.models import Display, Game, Lobby

PODIUM_SHOWN_AT_LEAST = timedelta(seconds=20)
PODIUM_SHOWN_AT_MOST = timedelta(minutes=30)


def lobby_shown_by(display: Display) -> Lobby | None:
    """The first of: a game being played, a fresh podium, a table where people sit, and an older podium.

    With none of those, a group's display shows the group, and a table's stays on its last game.
    """
    open_to_it, now = lobbies_open_to(display), timezone.now()
    unfinished = list(open_to_it.unfinished().select_related("game").defer("game__snapshot").order_by("pk"))
    for lobby in unfinished:
        if lobby.status == Lobby.Status.STARTED and lobby.game.status == Game.Status.PLAYING:
            return lobby
    ended = Game.objects.filter(lobby__in=open_to_it, ended_at__isnull=False).select_related("lobby")
    last = ended.defer("snapshot").order_by("-ended_at").first()
    podium, podium_age = (
        (last.lobby, now - last.ended_at) if last and last.ended_at else (None, timedelta.max)
    )
    if podium_age < PODIUM_SHOWN_AT_LEAST:
        return podium
    if attended := [lobby for lobby in unfinished if lobby.seen_at > awaited_since(now)]:
        return min(attended, key=lambda lobby: lobby.status != Lobby.Status.OPEN)  # the oldest, if several
    if display.group_id:
        return podium if podium_age < PODIUM_SHOWN_AT_MOST else None
    return unfinished[-1] if unfinished else podium
