"""Each fault returns once it is over and whatever it stopped is running again."""

import asyncio
import signal

import redis


async def kill_server(run):
    await _restart(run, run.random.choice(run.rig.sites), signal.SIGKILL)


async def restart_redis(run):
    await _restart(run, run.rig.redis, signal.SIGKILL)


async def flush_redis(run):
    with redis.Redis.from_url(run.rig.redis.url) as client:
        client.flushall()


async def restart_postgresql(run):
    """SIGQUIT stops it as a crash would, so that it starts again from its write-ahead log."""
    await _restart(run, run.rig.postgresql, run.random.choice([signal.SIGINT, signal.SIGQUIT]))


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


async def duplicate_moves(run):
    await _at_next_moves(run, lambda command: [(0, command), (0, command), (1, command)])


async def simultaneous_moves(run):
    """Two tabs answer the same turn, and differently: the second would draw, then pass."""

    def rivals(command):
        return [(0, command), *((1, {"do": verb, "token": command["token"]}) for verb in ("draw", "pass"))]

    await _at_next_moves(run, rivals)


ANYWHERE = [kill_server, drop_sockets, duplicate_moves, simultaneous_moves]
IN_A_CLUSTER = [*ANYWHERE, restart_redis, flush_redis, restart_postgresql]


async def _restart(run, server, how):
    await asyncio.to_thread(server.stop, how)
    await asyncio.sleep(run.random.uniform(0, 1.5))
    await asyncio.to_thread(server.start)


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
