"""Makes the bot moves, timeouts and closings that are due."""

import asyncio
import logging
import time
from contextlib import suppress
from typing import NamedTuple

from django.db import transaction

from games.errors import OUTAGE, LockedOut, RequestError
from games.lobbies import housekeeping
from games.models import Game
from games.play import clocks, commit, storage
from games.play.uptime import uptime

from .admission import players_refused
from .workers import outages, ticker_workers

LONGEST_SLEEP = 1.0  # other processes' commits do not wake this one
STALL = 5.0  # a step this late means that the process or the database was frozen
RETRY_BROKEN_GAME_AFTER = 30
LONGEST_TURN = 60
BATCH = 50

logger = logging.getLogger(__name__)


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


class Ticker:
    """Sleeps until the earliest ``Game.due_at``, and then does what is due at that game.

    Every process runs one. It claims a game by locking its row, and skips any that is locked already. So each
    bot move is worked out once, and a process that freezes holds up only the game that it had claimed.
    """

    def __init__(self) -> None:
        self.last_tick: ClockReading | None = None  # the last step that worked
        self.back_since = 0.0  # when this process started or last came back, by the monotonic clock
        self._uptime_updated = 0.0  # likewise
        self._wakes_at = 0.0  # by the wall clock
        self._woken = asyncio.Event()

    @property
    def is_healthy(self) -> bool:
        return self.last_tick is not None and not ClockReading.now().shows_a_stall_since(self.last_tick)

    def expect(self, due_at: float | None) -> None:
        """Wake early if a game now needs attention before the ticker meant to look again."""
        if due_at is not None and due_at < self._wakes_at:
            self._woken.set()

    async def keep_ticking(self) -> None:
        while True:
            self._woken.clear()
            self._wakes_at = time.time() + LONGEST_SLEEP
            try:
                await self._tick()
            except (*OUTAGE, LockedOut) as error:
                logger.warning("The database is away, so games wait: %s", str(error).partition("\n")[0])
                await asyncio.sleep(LONGEST_SLEEP / 2)
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(min(LONGEST_SLEEP, self._wakes_at - time.time())):
                    await self._woken.wait()

    async def _tick(self) -> None:
        """Advance each game that is due, and note when the next one will be."""
        upcoming = await ticker_workers.run(_due_before, self._wakes_at)
        checked = await self._make_up_for_any_absence()
        advanced = 0
        for game_id, due_at in upcoming:
            if due_at > time.time():
                self._wakes_at = due_at
                return
            advanced += await ticker_workers.run(_advance, game_id, checked)
            checked = await self._make_up_for_any_absence()
        if len(upcoming) == BATCH and advanced:
            self._woken.set()

    async def _make_up_for_any_absence(self) -> ClockReading:
        """Note it if players may have been unable to move. It runs before any timeout can.

        The clocks are read before any wait, so that the next step notices what happened during the waits.
        """
        now, last = ClockReading.now(), self.last_tick
        has_jumped = last is not None and now.shows_a_jump_since(last)
        absence, everyone = "", False
        if last is None:
            absence = "the site has started"
        elif has_jumped:
            absence, everyone = "the clock has jumped", True
        elif outages.latest > self.back_since:
            absence, everyone = "the database was away", True
        elif now.shows_a_stall_since(last):
            absence = "the site was frozen"
        elif players_refused.latest > self.back_since and now.monotonic - self.back_since >= LONGEST_SLEEP:
            absence, everyone = "the site was too busy to let players in", True
        if absence or now.monotonic - self._uptime_updated >= LONGEST_SLEEP / 2:
            await ticker_workers.run(uptime.update, absence, everyone, now.wall)
            self._uptime_updated = now.monotonic
        if last is None or has_jumped:
            # A start is no time to read every game, so then only those that are plainly too far ahead.
            await ticker_workers.run(housekeeping.catch_up_with_clock, 0 if has_jumped else LONGEST_TURN)
        if absence:
            self.back_since = now.monotonic
        self.last_tick = now
        return now


def _due_before(moment: float) -> list[tuple[int, float]]:
    due = Game.objects.filter(due_at__lte=moment).order_by("due_at").values_list("pk", "due_at")
    return [(game_id, due_at or 0) for game_id, due_at in due[:BATCH]]


def _advance(game_id: int, checked: ClockReading) -> bool:
    """Claim one game and do what is due there. Returns False if it was left for later or for another process.

    A game that raises is put off, so that it holds up no other.
    """
    due = Game.objects.filter(pk=game_id, due_at__lte=time.time())
    try:
        with transaction.atomic():
            revision = (
                due.select_for_update(no_key=True, skip_locked=True)
                .values_list("revision", flat=True)
                .first()
            )
            now = ClockReading.now()
            if revision is None or now.shows_a_stall_since(checked) or now.shows_a_jump_since(checked):
                return False  # the next step makes up for those first
            if (cached := storage.cached(game_id)) and cached.revision != revision:
                storage.forget(game_id)  # or the bot would think about a position that has gone
            if not commit.change(game_id, clocks.do_what_is_due):
                # The row says that something is due and the table does not, as when it was rebuilt from its
                # log. Saving a copy makes them agree.
                commit.change(game_id, lambda table, _now: table._replace())
    except OUTAGE:
        raise
    except RequestError:
        return False
    except Exception:
        logger.exception("Game %s could not move on, and will be tried again", game_id)
        due.update(due_at=time.time() + RETRY_BROKEN_GAME_AFTER)
    return True


ticker = Ticker()
