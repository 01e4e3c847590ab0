import asyncio

import pytest

from games.live.admission import Gate, Overloaded, Patience, players_refused


async def queue_at(gate, passed, name, gone=None):
    """Returns the caller's task once it is waiting. A name in capitals is a player."""

    async def enter():
        async with gate.entered(name.isupper(), gone):
            passed.append(name)

    task = asyncio.create_task(enter())
    await asyncio.sleep(0)
    return task


async def test_players_go_first_and_those_who_left_do_not_go_at_all():
    gate, passed, gone = Gate(1, Patience(longest_queue=9, seconds=60)), [], asyncio.Future()
    async with gate.entered(False):
        tasks = [await queue_at(gate, passed, name) for name in ("a", "B", "c", "D", "CANCELLED")]
        left = await queue_at(gate, passed, "LEFT", gone)
        tasks.pop().cancel()
        gone.set_result(None)
    await asyncio.gather(*tasks)
    with pytest.raises(ConnectionError):
        await left
    assert (passed, gate.is_full) == (["B", "D", "a", "c"], False)


async def test_a_crowd_of_visitors_takes_no_place_from_a_player(monkeypatch):
    monkeypatch.setattr(players_refused, "latest", 0)
    gate, passed = Gate(1, Patience(longest_queue=1, seconds=60)), []
    async with gate.entered(False):
        waiting = [await queue_at(gate, passed, name) for name in ("a", "B")]
        for name, is_noted in (("c", False), ("D", True)):
            with pytest.raises(Overloaded):
                await (await queue_at(gate, passed, name))
            assert bool(players_refused.latest) == is_noted
    await asyncio.gather(*waiting)
    assert passed == ["B", "a"]


async def test_nobody_waits_for_ever():
    gate = Gate(1, Patience(longest_queue=9, seconds=0.01))
    async with gate.entered(False):
        with pytest.raises(Overloaded):
            await (await queue_at(gate, [], "a"))
    assert not gate.is_full
