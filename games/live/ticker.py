"""Makes the bot moves, timeouts and closings that are due."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from django.db import transaction

from games.errors import OUTAGE, LockedOut, RequestError
from games.lobbies import housekeeping
from games.models import Game
from games.news import TableChanged
from games.play import clocks, commit, storage
from games.play.table import Table
from games.play.uptime import uptime
from games.play.waits import waits

from .admission import players_refused
from .rooms import listeners
from .workers import outages, ticker_workers

LONGEST_SLEEP = 1.0  # other processes' commits do not wake this one
STALL = 5.0  # a step this late means that the process or the database was frozen
LATE = 0.5  # a timeout or a change that is held up for this long shows that players could not move
UNWATCHED_PAUSE = 0.25  # the bots of unwatched tables get one move a table in this time
RETRY_BUSY_GAME_AFTER, RETRY_BROKEN_GAME_AFTER = 0.05, 30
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

    A table is unwatched if no socket of this process shows it. Its bots move after all the others, and with
    pauses. A page that polls looks only once a second, so it loses little by that.
    """

    def __init__(self) -> None:
        self.last_tick: ClockReading | None = None  # the last step that worked
        self.back_since = 0.0  # when this process started or last came back, by the monotonic clock
        self._uptime_updated = 0.0  # likewise
        self._unwatched_rest_until = 0.0  # likewise
        self._wakes_at = 0.0  # by the wall clock
        self._passed_over = 0  # games that the last step left due; the next reads that many more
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
        limit = BATCH + self._passed_over
        upcoming = await ticker_workers.run(_due_before, self._wakes_at, limit)
        await self._make_up_for_any_absence()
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
        assert self.last_tick
        advanced = False
        if game_id not in waits.held_up and waits.earliest().get(game_id, due_at) >= due_at:
            advanced = await ticker_workers.run(_advance, game_id, self.last_tick)
            await self._make_up_for_any_absence()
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

    async def _make_up_for_any_absence(self) -> None:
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


def _due_before(moment: float, limit: int) -> list[tuple[int, float]]:
    due = Game.objects.filter(due_at__lte=moment).order_by("due_at").values_list("pk", "due_at")
    return [(game_id, due_at or 0) for game_id, due_at in due[:limit]]


def _is_unwatched_bots_turn(game_id: int) -> bool:
    table = storage.cached(game_id)
    return TableChanged(game_id) not in listeners and table is not None and clocks.is_bots_turn_next(table)


def _restart_clock(table: Table, now: float) -> Table:
    return clocks.forgive(table, now, now)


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
