import asyncio
import gc
import signal
import subprocess
import sys
import weakref

from crazy8site.hosting import tuning
from tests.support.servers import ROOT, Site, wait_until
from tests.support.visitor import Visitor

COUNT_SOCKETS = """
import gc, signal
from crazy8site.hosting import tuning
tuning.take_over = lambda: gc.disable() or []
def count(*_signal):
    kinds = [type(one).__name__ for one in gc.get_objects()]
    print("sockets:", kinds.count("LeanSocket"), kinds.count("BoundedChannel"), flush=True)
signal.signal(signal.SIGUSR1, count)
"""


async def test_a_closed_socket_is_freed_without_a_collection():
    with Site(prelude=COUNT_SOCKETS) as site:

        def has_left(count):
            counts = site.log.count("sockets:")
            site.process.send_signal(signal.SIGUSR1)
            wait_until(lambda: site.log.count("sockets:") > counts, "a count")
            return site.log.rstrip().endswith(f"sockets: {count} {count}")

        socket = await Visitor(site.url).socket("/")
        await asyncio.to_thread(wait_until, lambda: has_left(1), "the open socket to be counted")
        await socket.close()
        await asyncio.to_thread(wait_until, lambda: has_left(0), "the socket to be freed")


async def test_what_died_frozen_in_a_cycle_is_freed_at_a_quiet_hour(monkeypatch):
    monkeypatch.setattr(tuning, "SLOW", 0)
    collector, cycle = tuning.Collector(), Visitor.__new__(Visitor)
    cycle.itself, remains = cycle, weakref.ref(cycle)
    try:
        await collector.collect()
        del cycle
        await collector.collect()
        assert remains()
        collector.thawed_at -= tuning.THAW_WHEN_QUIET_AFTER + 1
        await collector.collect()
        assert not remains()
    finally:
        gc.unfreeze()


def test_a_site_on_sqlite_loads_no_other_driver(tmp_path):
    load = "import crazy8site.asgi, crazy8site.urls, crazy8site.management.commands.serve"
    code = f"{load}; import sys; print(sorted({{'psycopg', 'redis', 'ninja'}} & sys.modules.keys()))"
    output = subprocess.check_output([sys.executable, "-c", code], env=Site(tmp_path).environment, cwd=ROOT)
    assert output.strip() == b"[]"
