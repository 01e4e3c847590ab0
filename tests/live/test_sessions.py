"""Which sockets are let in, and which are put out."""

import pytest
from websockets.exceptions import InvalidStatus

from games.live.connection import CloseCode
from games.live.handshake import read_handshake
from tests.support.crowd import answers_to, assert_shown_nothing, ban, close_code, new_moderator, party_of
from tests.support.visitor import PASSWORD, Socket, Visitor


async def test_only_our_own_pages_may_open_a_socket(site):
    party = await party_of(site)
    other_port = f"http://127.0.0.1:{site.port + 1}"
    for origin in (None, "null", "http://example.org", f"{site.url}.example.org", other_port, "http://["):
        for path in ("/", party.path):
            with pytest.raises(InvalidStatus):
                await party.people[0].raw_socket(path, origin=origin)


@pytest.mark.parametrize(
    ("site_url", "origin", "welcome"),
    [
        ("https://cards.example.org", "https://cards.example.org", True),
        ("https://cards.example.org:443", "https://cards.example.org", True),
        ("https://cards.example.org", "http://cards.example.org", False),
        ("https://cards.example.org:8443", "https://cards.example.org", False),
        ("https://cards.example.org", "https://the-host-header.example.org", False),
    ],
)
def test_a_site_with_an_address_takes_only_that_origin(settings, site_url, origin, welcome):
    settings.SITE_URL = site_url
    headers = [(b"origin", origin.encode()), (b"host", b"the-host-header.example.org")]
    assert read_handshake({"headers": headers, "query_string": b"", "client": None}).from_our_page == welcome


async def test_sockets_close_when_their_session_no_longer_stands(site):
    party = await party_of(site, 4, visibility="private")
    leaving, changing, banned, _staying = party.people
    moderator, demoted = await new_moderator(site), await new_moderator(site)
    watching, no_longer_watching = [await person.socket(party.path) for person in (moderator, demoted)]
    other_device = Visitor(site.url)
    await other_device.post("/accounts/login/", login=changing.name, password=PASSWORD)
    old_cookies = {"Cookie": f"sessionid={leaving.cookies['sessionid']}"}

    await leaving.post("/accounts/logout/")
    new = "trois cartes de plus"
    await other_device.post("/accounts/password/change/", oldpassword=PASSWORD, password1=new, password2=new)
    await ban(moderator, banned)
    site.sql("DELETE FROM accounts_user_groups WHERE user_id = %s", demoted.id)

    for socket in (*party.sockets[:3], no_longer_watching):
        assert await close_code(socket) == CloseCode.RELOAD
    assert await answers_to(party.sockets[3], {"do": "announce"}) == ["not_last_card"]
    assert await answers_to(watching, {"do": "announce"}) == ["not_seated"]
    again = Socket(await banned.raw_socket(party.path))
    assert (await close_code(again), again.regions) == (CloseCode.RELOAD, {})
    await assert_shown_nothing(Socket(await leaving.raw_socket(party.path, additional_headers=old_cookies)))


async def test_a_seat_follows_its_player_to_another_device(site):
    party = await party_of(site)
    await answers_to(party.sockets[1], {"do": "leave"})
    phone = Visitor(site.url)
    await phone.post("/accounts/login/", login=party.people[1].name, password=PASSWORD)
    socket = await phone.socket(party.path)
    assert 'value="come_back"' in socket.regions["panel"]
    await socket.send(do="come_back")
    await party.sockets[1].until(lambda: "came_back" in party.sockets[1].regions["now"])
    assert socket.hand == party.sockets[1].hand


async def test_a_deleted_name_leaves_a_finished_table_that_someone_has_open_and_its_title(site):
    party = await party_of(site, length=1, preset="suit-or-rank", title="La table de Xavier")
    await party.finish()
    [(host_id,)] = site.sql("SELECT host_id FROM games_lobby WHERE id = %s", party.id)
    host = next(person for person in party.people if person.id == host_id)
    lingering = await Visitor(site.url).socket(party.path)
    assert host.name in lingering.regions["panel"]

    assert (await host.post("/accounts/delete/", password=PASSWORD)).status_code == 302

    newcomer_sees = await Visitor(site.url).socket(party.path)
    assert host.name not in "".join(newcomer_sees.frames)
    await lingering.until(lambda: host.name not in lingering.regions["panel"])
    assert "Xavier" not in (await Visitor(site.url).get(party.path)).text
