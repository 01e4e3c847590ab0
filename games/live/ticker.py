"""Makes the bot moves, timeouts and closings that are due."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial

from games.errors import OUTAGE, RequestError
from games.lobbies import housekeeping
from games.models import Game
from games.play import clocks, commit

from .workers import move_workers, outages

LONGEST_SLEEP = 1.0  # other processes' commits do not wake this one
STALL = 5.0  # a step this late means that the process or the database was frozen
RETRY_BROKEN_GAME_AFTER = 30
BATCH = 50

logger = logging.getLogger(__name__)


class Ticker:
    """Sleeps until the earliest ``Game.due_at``, and then does what is due at that game.

    Every process runs one. If two try the same game, the second finds nothing due and changes nothing.
    """

    def __init__(self) -> None:
        self.last_tick = 0.0  # monotonic time of the last step that worked
        self._last_tick_by_wall_clock = 0.0
        self.clocks_restarted = 0.0  # monotonic time of the start, or of the end of the last outage
        self._wakes_at = 0.0
        self._woken = asyncio.Event()

    @property
    def is_healthy(self) -> bool:
        return bool(self.last_tick) and time.monotonic() - self.last_tick < STALL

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
            except OUTAGE as error:
                logger.warning("The database is away, so games wait: %s", str(error).partition("\n")[0])
                await asyncio.sleep(LONGEST_SLEEP / 2)
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(self._wakes_at - time.time()):
                    await self._woken.wait()

    async def _tick(self) -> None:
        """Advance each game that is due, and note when the next one will be."""
        upcoming = await move_workers.run(_due_before, self._wakes_at)
        await self._make_up_for_any_outage()
        for game_id, due_at in upcoming:
            if due_at > time.time():
                self._wakes_at = due_at
                return
            await move_workers.run(_advance, game_id, due_at)
            await self._make_up_for_any_outage()
        if len(upcoming) == BATCH:
            self._woken.set()

    async def _make_up_for_any_outage(self) -> None:
        """Restart every turn's clock if the process has just started, was frozen, or lost the database.

        It runs before any timeout can, so that nobody loses a turn to the site being away.
        """
        # The monotonic clock stands still while a laptop sleeps, but deadlines go by the wall clock.
        slept = time.time() - self._last_tick_by_wall_clock >= STALL
        if slept or not self.is_healthy or outages.latest > self.clocks_restarted:
            started = time.monotonic()
            await move_workers.run(housekeeping.restart_clocks)
            self.clocks_restarted = started
        self.last_tick, self._last_tick_by_wall_clock = time.monotonic(), time.time()


def _due_before(moment: float) -> list[tuple[int, float]]:
    due = Game.objects.filter(due_at__lte=moment).order_by("due_at").values_list("pk", "due_at")
    return [(game_id, due_at or 0) for game_id, due_at in due[:BATCH]]


def _advance(game_id: int, due_at: float) -> None:
    """Do what is due at one game. A game that raises is put off, so that it holds up no other."""
    untouched = partial(Game.objects.filter, pk=game_id, due_at=due_at)
    try:
        if not commit.change(game_id, clocks.do_what_is_due) and untouched().exists():
            # The row says that something is due and the table does not, as when it was rebuilt from its log.
            # Saving it makes them agree.
            commit.change(game_id, lambda table, _now: table._replace())
    except OUTAGE:
        raise
    except RequestError:
        pass  # other writers kept it busy, and it is still listed if it is still due
    except Exception:
        logger.exception("Game %s could not move on, and will be tried again", game_id)
        untouched().update(due_at=time.time() + RETRY_BROKEN_GAME_AFTER)


ticker = Ticker()
