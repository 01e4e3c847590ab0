"""Each fault returns once it is over and whatever it stopped is running again."""

import asyncio
import signal
import time
from contextlib import ExitStack

import redis

from . import databases
from .timers import Outage

JUMP_SECONDS = 3600  # far longer than any pause, so the audit can tell which side of a jump a move is on


async def kill_server(run):
    outage = await _restart(run, run.random.choice(run.rig.sites), signal.SIGKILL)
    if len(run.rig.sites) == 1:
        run.outages.append(outage)


async def freeze_every_server(run):
    await _outage(run, "a freeze", *(site.frozen() for site in run.rig.sites))


async def freeze_one_server(run):
    """It stays frozen until the other has moved every table that needs no player to move it."""
    with run.random.choice(run.rig.sites).frozen():
        await asyncio.sleep(run.random.uniform(*run.scale.outage_seconds) - run.scale.turn_seconds)
        before = _timed_games(run)
        await run.until(lambda: not before & _timed_games(run), "timers and bots beside a frozen server")


async def lock_database(run):
    if postgresql := run.rig.postgresql:
        mode = run.random.choice(["EXCLUSIVE", "ACCESS EXCLUSIVE"])  # the second stops readers too
        await _outage(run, f"an {mode} lock", databases.tables_locked(postgresql, mode))
    else:
        await _outage(run, "a lock", databases.sqlite_locked(run.rig.sites[0]))


async def lock_games(run):
    """The rest of the site works, but nobody can move."""
    await _outage(run, "a lock on the games", databases.games_locked(run.rig.postgresql))


async def fill_database(run):
    if postgresql := run.rig.postgresql:
        began, _ended = await _hold(run, databases.postgresql_full(postgresql))
        # Only moves fail, so the site knows nothing of it after the last one that did.
        run.outages.append(Outage("a full database", began, databases.last_refusal(postgresql)))
    else:
        await _outage(run, "a full database", databases.sqlite_full(run.rig.sites[0]))


async def set_clock_forward(run):
    run.rig.clock.jump(JUMP_SECONDS)


async def set_clock_back(run):
    run.rig.clock.jump(-JUMP_SECONDS)


async def restart_redis(run):
    await _restart(run, run.rig.redis, signal.SIGKILL)


async def flush_redis(run):
    with redis.Redis.from_url(run.rig.redis.url) as client:
        client.flushall()


async def restart_postgresql(run):
    """SIGQUIT stops it as a crash would, so that it starts again from its write-ahead log."""
    how = run.random.choice([signal.SIGINT, signal.SIGQUIT])
    run.outages.append(await _restart(run, run.rig.postgresql, how))


async def drop_sockets(run):
    """Half of them: some with a goodbye, and some as a cut cable would."""
    tabs = [tab for player in run.active_players() for tab in player.tabs if tab.is_live]
    goodbyes = []
    for tab in run.random.sample(tabs, len(tabs) // 2):
        if run.random.random() < 0.5:
            tab.socket.connection.transport.abort()
        else:
            goodbyes.append(tab.socket.close())
    await asyncio.gather(*goodbyes)


async def double_click(run):
    """One move is sent three times, or a second tab answers the same turn with a draw and a pass."""

    def copies(command):
        return [(0, command), (0, command), (1, command)]

    def rivals(command):
        return [(0, command), *((1, {"do": verb, "token": command["token"]}) for verb in ("draw", "pass"))]

    for mischief in (copies, rivals):
        await _at_next_moves(run, mischief)


_ANYWHERE = [
    kill_server,
    freeze_every_server,
    lock_database,
    set_clock_forward,
    set_clock_back,
    drop_sockets,
    double_click,
]
KINDS = {
    "sqlite": [*_ANYWHERE, fill_database] if databases.CAN_LIMIT_FILES else _ANYWHERE,
    "cluster": [
        *_ANYWHERE,
        fill_database,
        freeze_one_server,
        lock_games,
        restart_redis,
        flush_redis,
        restart_postgresql,
    ],
}


async def _restart(run, server, how):
    await asyncio.to_thread(server.stop, how)
    began = time.time()
    await asyncio.sleep(run.random.uniform(0, run.scale.outage_seconds[0] / 2))
    await asyncio.to_thread(server.start)
    return Outage(f"a restart of {type(server).__name__}", began, max(began, server.last_seen_down))


async def _outage(run, cause, *troubles):
    run.outages.append(Outage(cause, *await _hold(run, *troubles)))


async def _hold(run, *troubles):
    """Keep these context managers entered for a while. Returns two times between which all of them were."""
    with ExitStack() as stack:
        for trouble in troubles:
            await asyncio.to_thread(stack.enter_context, trouble)
        began = time.time()
        await asyncio.sleep(run.random.uniform(*run.scale.outage_seconds))
        return began, time.time()


def _timed_games(run):
    running = "SELECT lobby_id, move_count FROM games_game JOIN games_lobby ON id = lobby_id"
    running += " WHERE games_game.status = 'playing' AND turn_seconds = %s"
    return set(run.rig.sites[0].sql(running, run.scale.turn_seconds))


async def _at_next_moves(run, mischief):
    """Everyone does it at their next move. The fault counts once somebody has."""
    done = []

    def noted(command):
        done.append(command)
        return mischief(command)

    while not done:
        await run.fill_tables()
        for player in run.active_players():
            player.mischief = noted
        await run.until(lambda: done or not run.active_players(), "a move to tamper with")
