"""Notices that the site was away or that its clock jumped, and gives the lost time back.

The ticker calls it before anything that is due, so nobody loses a turn, a seat or a heat to the site's own
trouble. Each kind of wait is mended in the way that costs least:

- A turn's clock starts again. The end of the outage is one stored moment (``play/uptime.py``), which each
  game takes into account at its next change, so no game is rewritten.
- An event's deadline moves by the gap in its ``checked_at``, which is renewed every second.
- Nobody counts as away until their page has had time to reconnect.
- If the clock was set back, waits that now lie in the future are brought back.
"""

import time
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from games.locking import update_unlocked
from games.models import Game, Lobby, Member, Tournament
from games.play import clocks, commit
from games.play.uptime import uptime
from games.tournaments.editing import editing_tournament

from .admission import players_refused
from .workers import database_outages, ticker_workers

# All in seconds.
STALL = 5.0  # a step this late means that the process or the database was frozen
UPTIME_EVERY = 0.5
OVERLOAD_NOTED_EVERY = 1.0
LONGEST_TURN = 60


class ClockReading(NamedTuple):
    """Both clocks at one moment. The monotonic one stands still while a laptop sleeps, and cannot be set."""

    monotonic: float
    wall: float

    @classmethod
    def now(cls) -> "ClockReading":
        return cls(time.monotonic(), time.time())

    def shows_a_stall_since(self, earlier: "ClockReading") -> bool:
        return self.monotonic - earlier.monotonic >= STALL

    def shows_a_jump_since(self, earlier: "ClockReading") -> bool:
        jump = (self.wall - earlier.wall) - (self.monotonic - earlier.monotonic)
        return abs(jump) >= clocks.CLOCKS_DIFFER_BY


class OutageWatch:
    def __init__(self) -> None:
        self.last_check: ClockReading | None = None  # the last that worked
        self.back_since = 0.0  # when this process started or last came back, by the monotonic clock
        self._uptime_updated = 0.0  # likewise

    @property
    def is_healthy(self) -> bool:
        return self.last_check is not None and not ClockReading.now().shows_a_stall_since(self.last_check)

    @property
    def knows_who_is_here(self) -> bool:
        """Just after a start, an outage or a jump of the clock, everyone seems to have been away."""
        if not self.is_healthy or ClockReading.now().shows_a_jump_since(
            self.last_check or ClockReading.now()
        ):
            return False
        return bool(time.monotonic() - self.back_since > settings.AWAY_AFTER)

    async def check(self) -> None:
        """Note it if players may have been unable to move.

        The clocks are read before any wait, so that the next step notices what happened during the waits.
        """
        now, last = ClockReading.now(), self.last_check
        has_jumped = last is not None and now.shows_a_jump_since(last)
        absence, everyone = "", False
        if last is None:
            absence = "the site has started"
        elif has_jumped:
            absence, everyone = "the clock has jumped", True
        elif database_outages.latest > self.back_since:
            absence, everyone = "the database was away", True
        elif now.shows_a_stall_since(last):
            absence = "the site was frozen"
        elif (
            players_refused.latest > self.back_since
            and now.monotonic - self.back_since >= OVERLOAD_NOTED_EVERY
        ):
            absence, everyone = "the site was too busy to let players in", True
        if absence or now.monotonic - self._uptime_updated >= UPTIME_EVERY:
            await ticker_workers.run(uptime.update, absence, everyone, now.wall)
            self._uptime_updated = now.monotonic
        if last is None or has_jumped:
            # A start is no time to read every game, so then only those that are plainly too far ahead.
            await ticker_workers.run(bring_back_future_waits, 0 if has_jumped else LONGEST_TURN)
        if absence:
            self.back_since = now.monotonic
        self.last_check = now


def bring_back_future_waits(due_beyond: float) -> None:
    """It looks only at games with nothing due in the next ``due_beyond`` seconds."""
    not_due = Game.objects.filter(status=Game.Status.PLAYING, due_at__gt=time.time() + due_beyond)
    # Every change begins with clocks.restart_interrupted, so this one need do no more.
    commit.change_each(not_due.values_list("pk", flat=True), lambda table, _now: table)
    now, waiting = timezone.now(), Lobby.objects.filter(status=Lobby.Status.OPEN)
    countdown_end = now + timedelta(seconds=settings.QUICK_GAME_COUNTDOWN)
    update_unlocked(waiting.filter(starts_at__gt=countdown_end), starts_at=countdown_end)
    update_unlocked(waiting.filter(due_at__gt=now), due_at=now)
    update_unlocked(Member.objects.filter(joined_at__gt=now), joined_at=now, seen_at=now)


def keep_event_clock(claimed: Tournament) -> None:
    now = time.time()
    if claimed.has_missed_time(now):
        with editing_tournament(claimed.pk) as tournament:
            tournament.give_back_missed_time(now)
    else:
        Tournament.objects.filter(pk=claimed.pk).update(checked_at=now)


outage_watch = OutageWatch()
