"""Games move on by themselves, and stop when nobody is there."""

import pytest

from tests.support.crowd import answers_to, eventually, party_of
from tests.support.servers import Site
from tests.support.visitor import Visitor

LONG_AGO = "2020-01-01 00:00:00"


@pytest.fixture(scope="module")
def paced_site():
    """Its bots take a moment, as they do outside the tests."""
    pauses = dict.fromkeys(("slow", "normal", "fast", "instant"), 0.05)
    with Site(CRAZY8_RATE_LIMITS="off", settings={"BOT_PAUSES": pauses}) as site:
        yield site


def lose_snapshot(party):
    """As an upgrade does. The new revision also makes the server forget its copy."""
    party.site.sql(
        "UPDATE games_game SET snapshot = '', status = 'playing', revision = revision + 1, due_at = 1"
        " WHERE lobby_id = %s",
        party.id,
    )


async def left_to_the_bots(site):
    party = await party_of(site, 1, bots=2, visibility="private", length=8)
    await party.sockets[0].move()
    await answers_to(party.sockets[0], {"do": "pause"}, {"do": "leave"})
    return party


async def test_a_game_rebuilt_from_its_log_moves_on(paced_site):
    party = await left_to_the_bots(paced_site)
    [socket], moves = party.sockets, party.stored("move_count")
    lose_snapshot(party)
    await socket.until(lambda: socket.now("moves") > moves + 2)
    await socket.send(do="end")


async def test_a_game_that_raises_stops_no_other_and_goes_on_once_mended(paced_site):
    broken, sound = await left_to_the_bots(paced_site), await left_to_the_bots(paced_site)
    first_move = "UPDATE games_move SET seat = %s WHERE game_id = %s AND sequence = 0"
    paced_site.sql(first_move, 1, broken.id)  # out of turn, so the log does not replay
    lose_snapshot(broken)
    await eventually(lambda: f"Game {broken.id} could not move on" in paced_site.log)

    [socket], moves = sound.sockets, sound.stored("move_count")
    await socket.send(do="resume")
    await socket.until(lambda: socket.now("moves") > moves + 5)
    assert await eventually(lambda: broken.stored("due_at") > 1)
    assert broken.stored("seed") not in paced_site.log

    [socket], moves = broken.sockets, broken.stored("move_count")
    paced_site.sql(first_move, 0, broken.id)
    lose_snapshot(broken)
    await socket.until(lambda: socket.now("moves") > moves)


async def test_a_deserted_game_pauses_and_wakes_for_a_player_but_not_a_spectator(site):
    party = await party_of(site)
    spectator = await Visitor(site.url).socket(party.path)
    for socket in party.sockets:
        await socket.close()

    def has_paused():
        site.sql("UPDATE games_lobby SET seen_at = %s WHERE id = %s", LONG_AGO, party.id)
        return party.stored("status") == "idle"

    await eventually(has_paused)
    await spectator.until(lambda: spectator.now("deadline") is None)
    paused_at = spectator.now("since")
    await answers_to(await Visitor(site.url).socket(party.path))
    assert party.stored("status") == "idle"

    await party.people[1].socket(party.path)
    await spectator.until(lambda: spectator.now("deadline"))
    assert spectator.now("deadline") >= paused_at + 60
    assert spectator.now("moves") == 0
