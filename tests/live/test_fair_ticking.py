"""The ticker, one step at a time: whom it serves first, and what it makes up for."""

import asyncio
import threading
import time
from contextlib import asynccontextmanager
from functools import partial

import pytest
from django.db import connection, connections, transaction

from games.errors import LockedOut
from games.live import commit_queue, outages, ticker, workers
from games.live.listeners import listeners
from games.locking import lock
from games.models import Game, Move
from games.news import TableChanged
from games.play import commit, handlers, storage
from games.play.commands import Command
from tests.support.cast import arrange_table, start_game, table_of
from tests.support.crowd import eventually
from tests.support.servers import PATIENCE

pytestmark = [pytest.mark.locking, pytest.mark.django_db(transaction=True)]

HANDS = ["9C KD QD", "KH QH", "KS QS"]
TIMER = 15


@pytest.fixture
def moves(monkeypatch):
    """Threads of the test's own, so that their connections can be closed."""
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    for_moves, for_ticker = workers.Workers("moves", 1), workers.Workers("ticker", 1)
    for module in (ticker, outages):
        monkeypatch.setattr(module, "ticker_workers", for_ticker)
    monkeypatch.setattr(ticker, "DUTIES", ())
    yield for_moves
    for one in (for_moves, for_ticker):
        one._pool.submit(connections.close_all).result()


@pytest.fixture
def step(moves, wait, monkeypatch):
    """Runs one step of a ticker that has been there all along, whatever the stopped clock does."""
    clockwork, watch = ticker.Ticker(), outages.OutageWatch()
    monkeypatch.setattr(ticker, "outage_watch", watch)

    def run():
        watch.last_check, watch.back_since = outages.ClockReading.now(), time.monotonic()
        clockwork._wakes_at = time.time() + ticker.LONGEST_SLEEP
        return clockwork._tick()

    return run


@pytest.fixture
def game(ana, ben, cleo, wait):
    game = start_game(ana, ben, cleo, timer=TIMER)
    arrange_table(game, HANDS)
    return game


def first_play(game):
    table = table_of(game)
    command = Command("play", table.token, ("9C",))
    return commit.Change(game.pk, partial(handlers.apply_command, table.players[0].user_id, command))


def movers(game):
    return list(game.moves.order_by("sequence").values_list("by", flat=True))


@asynccontextmanager
async def locked(game):
    """Its row on PostgreSQL, and the whole database on SQLite."""
    held, released = threading.Event(), threading.Event()

    def hold():
        with transaction.atomic():
            lock(Game.objects.filter(pk=game.pk))
            held.set()
            released.wait(PATIENCE)
        connections.close_all()

    holder = asyncio.create_task(asyncio.to_thread(hold))
    await eventually(held.is_set)
    try:
        yield
    finally:
        released.set()
        await holder


async def test_a_turn_that_ran_out_under_a_lock_starts_again(game, step, wait):
    wait(TIMER)
    async with locked(game):
        blocked = asyncio.create_task(step())
        wait(1)
    await blocked
    await step()
    assert (movers(game), table_of(game).deadline) == ([], time.time() + TIMER)
    wait(TIMER)
    await step()
    assert set(movers(game)) == {"timeout"}


async def test_a_move_that_arrived_in_time_goes_before_the_timeout(game, step, wait, moves):
    is_free = threading.Event()
    moves.run(is_free.wait, PATIENCE)
    wait(TIMER - 0.125)
    move = asyncio.ensure_future(commit_queue.CommitQueue(moves).submit(first_play(game)))
    await asyncio.sleep(0)
    wait(0.125)
    await step()
    is_free.set()
    await move
    assert movers(game) == ["player"]


async def test_a_stuck_move_restarts_the_clock_before_another_process_can_time_it_out(
    game, step, wait, moves
):
    is_free = threading.Event()
    moves.run(is_free.wait, PATIENCE)
    move = asyncio.ensure_future(commit_queue.CommitQueue(moves).submit(first_play(game)))
    await asyncio.sleep(0)
    wait(TIMER - 0.5)
    await step()
    due_at = Game.objects.get(pk=game.pk).due_at
    is_free.set()
    await move
    assert due_at == time.time() + TIMER


async def test_the_wait_of_one_move_comes_out_of_no_later_turn(game, wait, moves):
    statements = []

    def move():
        with connection.execute_wrapper(lambda run, sql, *rest: statements.append(sql) or run(sql, *rest)):
            return commit.change(*change)

    def is_waiting():
        if connection.vendor == "sqlite":
            return "BEGIN IMMEDIATE" in statements
        return connection.cursor().execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone()

    change = first_play(game)
    async with locked(game):
        played = moves.run(move)
        await eventually(is_waiting)
        wait(3)
    assert (await played).deadline == time.time() + TIMER


async def test_a_move_that_lost_to_a_lock_is_given_its_turn_again(game, step, wait, moves):
    if connection.vendor == "sqlite":
        pytest.skip("there it counts as an outage, after which every clock starts again")
    await moves.run(lambda: connection.cursor().execute("SET lock_timeout = 1"))
    async with locked(game):
        with pytest.raises(LockedOut):
            await commit_queue.CommitQueue(moves).submit(first_play(game))
        await step()
        wait(TIMER - 5)
    await moves.run(lambda: connection.cursor().execute("RESET lock_timeout"))
    await step()
    assert table_of(game).deadline == time.time() + TIMER


@pytest.mark.parametrize(
    ("batch", "place_of_watched"), [(50, 0), (2, 1)], ids=["one batch", "beyond the batch"]
)
async def test_watched_bots_overtake_unwatched_ones(ana, step, monkeypatch, batch, place_of_watched):
    monkeypatch.setattr(ticker, "BATCH", batch)
    monkeypatch.setattr(ticker, "UNWATCHED_PAUSE", 0)
    *expected, watched = [start_game(ana) for _game in range(4)]
    for one, waited in zip([*expected, watched], (9, 8, 7, 6), strict=True):
        arrange_table(one, HANDS, turn=1, waited=waited)
    monkeypatch.setitem(listeners, TableChanged(watched.pk), set())
    for _step in range(3):
        await step()
    expected.insert(place_of_watched, watched)
    assert list(dict.fromkeys(move.game for move in Move.objects.order_by("pk"))) == expected


async def test_unwatched_bots_rest_between_moves_and_hold_up_no_timeout(ana, game, step, wait, monkeypatch):
    monkeypatch.setattr(ticker, "UNWATCHED_PAUSE", 3600)
    bot_games = [start_game(ana) for _game in range(2)]
    for one in bot_games:
        arrange_table(one, HANDS, turn=1)
    wait(TIMER)
    await step()
    await step()
    assert sorted(storage.load(one.pk).state.turn for one in bot_games) == [1, 2]
    assert set(movers(game)) == {"timeout"}
