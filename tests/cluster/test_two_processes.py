import asyncio
import re

import psycopg
import pytest

from games.live.connection import CloseCode
from tests.live.test_forms_once import Form
from tests.support.crowd import (
    answers_to,
    ban,
    close_code,
    lobby_id,
    new_moderator,
    newcomer,
    party_of,
    sights_of,
)
from tests.support.truth import seat_of
from tests.support.visitor import PASSWORD, Visitor

# With the periodic checks out of the way, whatever reaches the other process came through Redis.
ONLY_BY_REDIS = """
from games.live import periodic
from games.live import relay
periodic.CATCH_UP_SECONDS = periodic.IDENTITY_SECONDS = periodic.FRONT_PAGE_SECONDS = 3600
relay.PATIENCE = relay.DEAF_AFTER = 60
"""


@pytest.fixture(scope="module")
def sites(two_processes):
    with two_processes(prelude=ONLY_BY_REDIS, CRAZY8_RATE_LIMITS="off") as pair:
        yield pair


async def play_sending_to_both(socket, other_tab):
    while await socket.until(lambda: socket.next_command() or socket.is_over) and not socket.is_over:
        command, revision = socket.next_command(), socket.now("revision")
        await socket.send(**command)
        if len(socket.hand) == 1:  # so the winning move is among those that both processes race for
            await other_tab.send(**command)
        await socket.until(lambda: socket.now("revision") > revision)  # noqa: B023


async def test_a_full_game_is_played_across_both_and_rated_once(sites):
    first, second = sites
    party = await party_of(first, [await newcomer(site) for site in (first, second, first)], length=5)
    other_url = {first.url: second.url, second.url: first.url}
    other_tabs = [await person.at(other_url[person.url]).socket(party.path) for person in party.people]
    await asyncio.gather(*map(play_sending_to_both, party.sockets, other_tabs))
    await party.in_step(*other_tabs)
    truth = await party.truth()
    assert truth.states[0].rounds == (5, 5, 5)
    for socket in (*party.sockets, *other_tabs):
        sights = list(sights_of(socket))
        assert all(truth.agrees_with(seat_of(socket), sight) for sight in sights)
        assert sights[-1].moves == len(truth.states) - 1
        assert await answers_to(socket, {"do": "leave"}) == ["game_over"]
    assert (party.stored("status"), party.stored("rated")) == ("won", True)
    careers = first.sql(
        "SELECT games, rated_games, wins, rating - rating_change FROM games_career"
        " JOIN games_seat USING (user_id) WHERE game_id = %s ORDER BY place",
        party.id,
    )
    assert careers == [(1, 1, 1, 1500), (1, 1, 0, 1500), (1, 1, 0, 1500)]


async def test_names_differing_by_case_are_one_name(sites):
    await Visitor(sites[0].url).sign_up("Éloïse")
    second = Visitor(sites[1].url)
    response = await second.post("/accounts/signup/", username="éloïse", password1=PASSWORD)
    assert response.status_code == 200
    assert (await second.post("/accounts/login/", login="éloïse", password=PASSWORD)).status_code == 302
    assert sites[0].sql("SELECT username FROM accounts_user WHERE username LIKE %s", "%loïse") == [
        ("Éloïse",)
    ]


async def test_a_race_for_the_last_seat_has_one_winner_and_one_message(sites):
    host, *rivals = [await newcomer(site) for site in (sites[0], *sites)]
    for _race in range(5):
        path = await host.open_lobby(size=3)
        await host.post(f"{path}bots/", htmx=True)
        responses = await asyncio.gather(*(rival.post(f"{path}join/") for rival in rivals))
        pages = [await rival.get(r.headers["location"]) for rival, r in zip(rivals, responses, strict=True)]
        told = [bool(re.search("last seat has just been taken|no seat left", page.text)) for page in pages]
        assert sorted(told) == [False, True]
        members = "SELECT user_id FROM games_member WHERE lobby_id = %s"
        winner = rivals[told.index(False)]
        assert set(sites[0].sql(members, lobby_id(sites[0], path))) == {(host.id,), (None,), (winner.id,)}


async def test_chat_its_hiding_and_a_ban_reach_the_other_process(sites):
    first, second = sites
    party, moderator = await party_of(second), await new_moderator(first)
    rude, (rude_socket, reader, _other) = party.people[0], party.sockets

    await rude.at(first.url).post(f"{party.path}say/", htmx=True, text="You all play badly")
    await reader.until(lambda: "You all play badly" in reader.regions["messages"])

    [(message,)] = first.sql("SELECT id FROM games_chatmessage WHERE author_id = %s", rude.id)
    hiding = {"action": "hide_message", "_selected_action": message, "confirmed": 1, "reason": "Rude"}
    await moderator.post("/admin/games/chatmessage/", **hiding)
    await reader.until(lambda: "You all play badly" not in reader.regions["messages"])

    await ban(moderator, rude)
    assert await close_code(rude_socket) == CloseCode.RELOAD
    await reader.until(lambda: "A bot stands in" in reader.regions["who-0"])


async def test_a_new_lobby_reaches_the_other_front_page(sites):
    front = await Visitor(sites[1].url).socket("/")
    path = await (await newcomer(sites[0])).open_lobby()
    await front.until(lambda: path in front.regions["listing"])


async def test_a_change_made_outside_any_server_reaches_sockets(sites):
    party = await party_of(sites[1])
    stop = f"commit.change({party.id}, lambda table, now: table._replace(status=Game.Status.STOPPED))"
    await asyncio.to_thread(sites[0].run, f"from games.play import commit; {stop}")
    await party.sockets[0].until(lambda: party.sockets[0].is_over)


async def test_the_audit_log_refuses_updates(sites):
    await ban(await new_moderator(sites[0]), await newcomer(sites[0]))
    with pytest.raises(psycopg.IntegrityError, match="cannot be edited"):
        sites[0].sql("UPDATE games_auditentry SET reason = 'None'")


async def test_a_session_cookie_that_spells_a_nul_is_only_a_visitor(sites):
    cookie = {"Cookie": r'sessionid="abcdefgh\000ijklmnop"'}
    assert "listing" in (await Visitor(sites[0].url).socket("/", additional_headers=cookie)).regions


async def test_people_who_press_quick_game_together_on_two_processes_meet(sites):
    for _pair in range(8):
        sites[0].sql("UPDATE games_lobby SET status = 'closed' WHERE status = 'open'")
        pair = [await newcomer(site) for site in sites]
        answers = await asyncio.gather(*(person.post("/play/quick/") for person in pair))
        assert len({answer.headers["location"] for answer in answers}) == 1


async def test_a_double_tap_that_reaches_two_processes_acts_once(sites):
    first = await Form.on(Visitor(sites[0].url), "/", "/play/bots/")
    second = Form(first.visitor.at(sites[1].url), first.action, first.fields)
    answers = await asyncio.gather(first.send(), second.send())
    assert len({(answer.headers["location"], answer.cookies["sessionid"]) for answer in answers}) == 1
