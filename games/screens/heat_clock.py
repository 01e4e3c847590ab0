"""The strip that shows an event's clock at one of its tables."""

import time

from games.models import Lobby, Tournament

from .region import Region, region


def clock_at_table(lobby: Lobby, is_over: bool, url: str) -> Region:
    """``url`` is the event's page, for those who may go there."""
    tournament = lobby.tournament
    assert tournament
    left = tournament.seconds_left(time.time())
    return region(
        "heat",
        url=url,
        heat=lobby.heat,
        heats=tournament.heats,
        status="" if is_over else Tournament.Status.PLAYING,
        is_paused=tournament.paused_at is not None,
        left=max(0, round(left + lobby.added_seconds)),
        is_added_time=left <= 0 < lobby.added_seconds,
    )
