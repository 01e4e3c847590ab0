"""What pages get without being reloaded, over a socket or without one."""

import asyncio
import re

from games.live.connection import CloseCode
from tests.support.crowd import close_code, newcomer, newcomers, party_of
from tests.support.servers import Site, wait_until
from tests.support.visitor import Screen, Socket, Visitor, as_fields


async def test_each_player_reads_the_table_in_their_own_language(site):
    party = await party_of(site, [await newcomer(site, code) for code in ("en", "fr", "fr")], length=8)
    while not all(re.search("À vous|Your turn", "".join(socket.frames)) for socket in party.sockets):
        await party.move()
    for person, socket in zip(party.people, party.sockets, strict=True):
        french = person.language == "fr"
        _code, sentence = await socket.refusal_of(do="pause")
        assert sentence.startswith("Only a private game") != french
        seen = "".join(socket.frames)
        assert ("À vous" in seen, "Your turn" in seen) == (french, not french)


async def test_the_front_page_follows_a_lobby_from_opening_to_closing(site):
    front = await Visitor(site.url).socket("/")
    host, guest = await newcomers(site, 2)

    def entry():
        return next((item for item in front.regions["listing"].split("<li") if path in item), "")

    path = await host.open_lobby(size=5)
    await front.until(lambda: "1/5" in entry())
    await guest.post(f"{path}join/")
    await front.until(lambda: "2/5" in entry())
    for person in (guest, host):
        await person.post(f"{path}leave/")
    await front.until(lambda: not entry())


async def test_a_game_can_be_played_by_polling(site):
    party = await party_of(site, length=2)
    await party.sockets.pop(0).close()
    polling, screen, spectator = party.people[0], Screen(), await Visitor(site.url).socket(party.path)

    async def play_by_polling():
        while not screen.is_over:
            if command := screen.next_command():
                response = await polling.post(f"{party.path}command/", htmx=True, **as_fields(command))
            else:
                await spectator.until(
                    lambda: spectator.now("turn") == 0 or spectator.is_over
                )  # saves idle polls
                response = await polling.get(f"{party.path}poll/")
            if response.status_code == 409:  # "Last card!" needs no turn, so another move can overtake it
                assert command == {"do": "announce"}
                response = await polling.get(f"{party.path}poll/")
            assert response.status_code == 200, response.text
            screen.update(response.text)

    await asyncio.gather(play_by_polling(), party.finish())
    assert party.stored("status") == "won"
    assert screen.now("moves") == party.stored("move_count")
    assert site.sql('SELECT DISTINCT "by" FROM games_move WHERE game_id = %s', party.id) == [("player",)]


async def test_a_page_of_the_first_release_is_told_to_reload_by_its_socket_and_by_its_poll(site):
    """Those pages name no version."""
    party = await party_of(site)
    for path in ("/", party.path):
        assert (
            await close_code(Socket(await party.people[0].raw_socket(path, version=None))) == CloseCode.RELOAD
        )
        answer = await party.people[0].get(f"{path}poll/", headers={"HX-Request": "true"})
        assert answer.status_code == 404  # on which they reload, once


async def test_my_games_in_progress_follow_my_other_device(site):
    me = await newcomer(site)
    front = await me.socket("/")

    def mine():
        return next((frame for frame in reversed(front.frames) if 'id="own_tables"' in frame), "")

    path = await me.open_lobby(visibility="private")
    await front.until(lambda: path in mine() and "Not started" in mine())
    await me.post(f"{path}start/", htmx=True, fill_to=3)
    await front.until(lambda: "Resume" in mine())
    await me.post(f"{path}command/", htmx=True, do="end")
    await front.until(lambda: path not in mine())


async def test_a_hidden_table_keeps_its_seat_and_does_not_count_as_having_the_site_open():
    quickly = "import games.live.background as b; b.NOTED_EVERY = 0.05"
    with Site(prelude=quickly, CRAZY8_RATE_LIMITS="off") as site:
        party = await party_of(site)
        await party.sockets[0].connection.send("hidden")
        await party.sockets[0].refusal_of(do="pause")  # so that it has been read

        def times():
            query = "SELECT seen_at, last_seen FROM games_seat, accounts_user u WHERE u.id = user_id"
            return site.sql(f'{query} ORDER BY "index"')

        notes = [times()]

        def only_the_other_was_noted():
            """Over three notes of presence. Their arrival is noted too, at some moment."""
            if (now := times())[0][0] > notes[-1][0][0]:
                notes.append(now)
            return len(notes) > 3 and now[0][1] == notes[-4][0][1] and now[1][1] > notes[-4][1][1]

        await asyncio.to_thread(wait_until, only_the_other_was_noted, "presence")
