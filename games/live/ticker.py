"""The one loop that does whatever is due: bot moves and timeouts itself, and the rest through ``duties``."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial

from django.db import transaction

from games.errors import OUTAGE, LockedOut, RequestError
from games.models import Game
from games.news import TableChanged
from games.play import clocks, commit, storage
from games.play.table import Table
from games.play.waits import waits

from .duties import DUTIES, Duty
from .listeners import listeners
from .outages import ClockReading, outage_watch
from .workers import ticker_workers

LONGEST_SLEEP = 0.5  # duties and other processes' commits do not wake it
LATE = 0.5  # a timeout or a change that is held up for this long shows that players could not move
UNWATCHED_PAUSE = 0.25  # the bots of unwatched tables get one move a table in this time
RETRY_BUSY_GAME_AFTER, RETRY_BROKEN_GAME_AFTER = 0.05, 30
BATCH = 50

logger = logging.getLogger(__name__)


class Ticker:
    """Sleeps until the earliest ``Game.due_at``, and then does what is due at that game.

    Every process runs one. It claims a game by locking its row, and skips any that is locked already. So each
    bot move is worked out once, and a process that freezes holds up only the game that it had claimed.

    A table is unwatched if no socket of this process shows it. Its bots move after all the others, and with
    pauses. A page that polls looks only once a second, so it loses little by that.
    """

    def __init__(self) -> None:
        self._duty_runs: dict[Duty, asyncio.Task[None]] = {}
        self._unwatched_rest_until = 0.0  # by the monotonic clock
        self._wakes_at = 0.0  # by the wall clock
        self._passed_over = 0  # games that the last step left due; the next reads that many more
        self._woken = asyncio.Event()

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
                await asyncio.sleep(LONGEST_SLEEP)
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(min(LONGEST_SLEEP, self._wakes_at - time.time())):
                    await self._woken.wait()

    async def _tick(self) -> None:
        """Advance each game that is due, and note when the next one will be."""
        limit = BATCH + self._passed_over
        upcoming = await ticker_workers.run(_due_before, self._wakes_at, limit)
        await outage_watch.check()
        self._start_duties()
        await self._make_up_for_waits(upcoming)
        unwatched, passed_over = [], 0
        for game_id, due_at in upcoming:
            if due_at > time.time():
                self._wakes_at = min(self._wakes_at, due_at)
                break
            if _is_unwatched_bots_turn(game_id):
                unwatched.append((game_id, due_at))
            elif not await self._try_to_advance(game_id, due_at):
                passed_over += 1
        else:
            if len(upcoming) == limit:
                self._woken.set()
        self._passed_over = passed_over + len(unwatched)
        if unwatched:
            await self._advance_one_of(unwatched)

    async def _try_to_advance(self, game_id: int, due_at: float) -> bool:
        """A change that arrived in time goes first, however long it takes to commit."""
        assert outage_watch.last_check
        advanced = False
        if game_id not in waits.held_up and waits.earliest().get(game_id, due_at) >= due_at:
            advanced = await ticker_workers.run(_advance, game_id, outage_watch.last_check)
            await outage_watch.check()
        if not advanced:
            self._wake_within(RETRY_BUSY_GAME_AFTER)
        return advanced

    async def _advance_one_of(self, unwatched: list[tuple[int, float]]) -> None:
        """Move the bot that has waited longest, unless it is too soon after the last."""
        if time.monotonic() >= self._unwatched_rest_until:
            for game_id, due_at in unwatched:
                if await self._try_to_advance(game_id, due_at):
                    break
            self._unwatched_rest_until = time.monotonic() + UNWATCHED_PAUSE / len(unwatched)
        self._wake_within(self._unwatched_rest_until - time.monotonic())

    async def _make_up_for_waits(self, upcoming: list[tuple[int, float]]) -> None:
        """Restart the clock of each game at which a change lost to a lock, or is stuck as time runs out.

        Another process knows nothing of that change, and would let the turn time out.
        """
        arrivals, now = waits.earliest(), time.time()
        waits.held_up.update(game_id for game_id, _at in upcoming if now - arrivals.get(game_id, now) >= LATE)
        for game_id in waits.held_up.copy():
            if await ticker_workers.run(_restart_clock_unless_locked, game_id):
                waits.held_up.discard(game_id)
            else:
                self._wake_within(RETRY_BUSY_GAME_AFTER)

    def _wake_within(self, seconds: float) -> None:
        self._wakes_at = min(self._wakes_at, time.time() + seconds)

    def _start_duties(self) -> None:
        """Each runs in the background, so that dealing a heat holds up no bot, and never overlaps itself."""
        for duty in DUTIES:
            last = self._duty_runs.get(duty)
            if (not last or last.done()) and (outage_watch.knows_who_is_here or not duty.needs_presence):
                self._duty_runs[duty] = asyncio.create_task(_run_and_rest(duty))


async def _run_and_rest(duty: Duty) -> None:
    try:
        await duty.workers.run(duty.run)
    except (*OUTAGE, LockedOut):
        return  # logged already, by the ticker or where it was raised
    except Exception:
        logger.exception("A duty failed, and will run again")
    await asyncio.sleep(duty.rest)


def _due_before(moment: float, limit: int) -> list[tuple[int, float]]:
    due = Game.objects.filter(due_at__lte=moment).order_by("due_at").values_list("pk", "due_at")
    return [(game_id, due_at or 0) for game_id, due_at in due[:limit]]


def _is_unwatched_bots_turn(game_id: int) -> bool:
    table = storage.cached(game_id)
    return TableChanged(game_id) not in listeners and table is not None and clocks.is_bots_turn_next(table)


def _restart_clock(table: Table, now: float) -> Table:
    return clocks.restart_interrupted(table, now, now)


def _do_what_is_due_fairly(due_at: float, table: Table, now: float) -> Table:
    """Whatever kept the ticker from a timeout or a catch, such as a lock, kept the player from moving too."""
    if now - due_at >= LATE and not clocks.is_bots_turn_next(table):
        table = _restart_clock(table, now)
    return clocks.do_what_is_due(table, now)


@transaction.atomic
def _restart_clock_unless_locked(game_id: int) -> bool:
    """Returns False if it must be tried again."""
    game = Game.objects.filter(pk=game_id)
    if not game.select_for_update(no_key=True, skip_locked=True).exists():
        return not game.exists()
    commit.change_each([game_id], _restart_clock)
    return True


def _advance(game_id: int, checked: ClockReading) -> bool:
    """Claim one game and do what is due there. Returns False if it was left for later or for another process.

    A game that raises is put off, so that it holds up no other.
    """
    due = Game.objects.filter(pk=game_id, due_at__lte=time.time())
    try:
        with transaction.atomic():
            claimed = (
                due.select_for_update(no_key=True, skip_locked=True).values_list("revision", "due_at").first()
            )
            now = ClockReading.now()
            if claimed is None or now.shows_a_stall_since(checked) or now.shows_a_jump_since(checked):
                return False  # the next step makes up for those first
            revision, due_at = claimed
            if (cached := storage.cached(game_id)) and cached.revision != revision:
                storage.forget(game_id)  # or the bot would think about a position that has gone
            if not commit.change(game_id, partial(_do_what_is_due_fairly, due_at or 0)):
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
