"""Processes that meet at a lock, freeze or arrive late."""

import asyncio
from contextlib import contextmanager

import httpx
import psycopg
import pytest

from tests.support.crowd import eventually, newcomer, party_of
from tests.support.servers import Site
from tests.support.visitor import PASSWORD

COUNT_WORK = """
import logging
from games.play import turns
from games.review import analysis
from games.live import relay

def logged(label, work):
    def run(first, *args):
        logging.getLogger("games").warning("%s", label(first))
        return work(first, *args)
    return run

turns.play_for_bot = logged(lambda t: f"Thinking at {t.id} move {t.move_count}.", turns.play_for_bot)
analysis._analyse_elsewhere = logged(lambda record: "Analysing.", analysis._analyse_elsewhere)
relay._pack = logged(lambda news: f"Relaying game {getattr(news, 'game_id', None)}.", relay._pack)
"""


@pytest.fixture(scope="module")
def sites(two_processes):
    with two_processes(prelude=COUNT_WORK, CRAZY8_RATE_LIMITS="off") as pair:
        yield pair


@contextmanager
def locked(site, table, column, value):
    with psycopg.connect(site.environment["DATABASE_URL"]) as holder:
        holder.execute(f"SELECT 1 FROM {table} WHERE {column} = %s FOR NO KEY UPDATE", [value])
        yield holder


def back_at(site):
    return site.sql("SELECT back_at FROM games_uptime")[0][0]


def logged(sites, text):
    return sum(site.log.count(text) for site in sites)


async def test_a_move_that_waits_out_a_lock_is_logged_and_restarts_no_clock(sites):
    party, other = await party_of(sites[0]), await party_of(sites[0])
    before, retries = back_at(sites[0]), logged(sites, "is run again")
    with locked(sites[0], "games_game", "lobby_id", party.id):
        move = asyncio.create_task(party.move())
        await other.move(2)
        await eventually(lambda: logged(sites, "is run again") > retries)
    await move
    assert party.stored("move_count") > 0
    assert (back_at(sites[0]), [socket.refusals for socket in party.sockets]) == (before, [[], [], []])


async def test_a_locked_game_holds_up_no_other_games_bots_and_each_bot_move_is_worked_out_once(sites):
    stuck, free = (
        await party_of(sites[0], 1, bots=2),
        await party_of(sites[1], 1, bots=2, length=2, preset="suit-or-rank"),
    )
    sites[0].sql("UPDATE games_game SET due_at = extract(epoch FROM now()) + 1 WHERE lobby_id = %s", stuck.id)
    with locked(sites[0], "games_game", "lobby_id", stuck.id):
        await free.finish()
    by_bots = (
        "SELECT min(sequence) FROM games_move"
        " WHERE game_id = %s AND \"by\" = 'bot' AND verb <> 'catch' GROUP BY at"
    )
    thoughts = [
        logged(sites, f"Thinking at {free.id} move {move}.") for [move] in sites[0].sql(by_bots, free.id)
    ]
    assert set(thoughts) == {1}


async def test_a_frozen_process_is_relieved_of_its_lock(sites):
    party = await party_of(sites[0])
    hold = f"""
import time
from django.db import connection, transaction
from games.locking import limit_lock_times
connection.ensure_connection()
limit_lock_times(connection)
with transaction.atomic():
    Game.objects.filter(pk={party.id}).update(rated=True)
    print("holding", flush=True)
    input()
"""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    command = sites[0].command("shell", "-v", "0", "-c", hold)
    frozen = await asyncio.create_subprocess_exec(*command, env=sites[0].environment, **pipes)
    assert await frozen.stdout.readline() == b"holding\n"
    await party.move()
    assert party.stored("move_count") > 0
    assert b"idle-in-transaction timeout" in (await frozen.communicate(b"\n"))[1]


async def test_starting_another_process_restarts_no_clock(sites):
    before = back_at(sites[0])
    shared = {name: sites[0].environment[name] for name in ("DATABASE_URL", "REDIS_URL")}
    with Site(sites[0].folder, **shared) as third:
        # It is healthy once its ticker has made a step.
        await eventually(lambda: httpx.get(f"{third.url}/healthz", trust_env=False).is_success)
    assert back_at(sites[0]) == before


async def test_deleting_an_account_waits_for_its_lobby_before_it_locks_the_game(sites):
    """A seat link locks the lobby and then the game, as this test's own transaction does."""
    party = await party_of(sites[0], visibility="private")
    waiting = "SELECT 1 FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
    with locked(sites[0], "games_lobby", "id", party.id) as holder:
        deletion = asyncio.create_task(party.people[1].post("/accounts/delete/", password=PASSWORD))
        await eventually(lambda: sites[0].sql(waiting))
        holder.execute("SELECT 1 FROM games_game WHERE lobby_id = %s FOR NO KEY UPDATE NOWAIT", [party.id])
    assert (await deletion).status_code == 302
    assert not sites[0].sql("SELECT 1 FROM accounts_user WHERE id = %s", party.people[1].id)


async def test_45_reviews_at_once_are_all_answered_from_one_analysis(sites):
    party = await party_of(sites[0], length=1, preset="suit-or-rank")
    await party.finish()
    readers = [party.people[0].at(sites[n % 2].url) for n in range(45)]
    answers = await asyncio.gather(
        *(one.get(f"{party.path}review/analysis/", timeout=120) for one in readers)
    )
    assert ({answer.status_code for answer in answers}, logged(sites, "Analysing.")) == ({200}, 1)


async def test_moves_go_through_redis_only_while_another_process_shows_the_table(sites):
    party = await party_of(sites[0], length=8)

    async def is_relayed():
        before = logged(sites, f"Relaying game {party.id}.")
        await party.move(2)
        return logged(sites, f"Relaying game {party.id}.") > before

    async with asyncio.timeout(30):
        while await is_relayed():  # noqa: ASYNC110 - until the process has heard its own hello
            await asyncio.sleep(0.2)
    watcher = await (await newcomer(sites[1])).socket(party.path)
    await party.move()
    await party.in_step(watcher)
    assert await is_relayed()
