"""Each change reaches every page that shows it by news alone, on a site that rereads nothing by the clock."""

import re

import pytest

from tests.support.crowd import answers_to, assert_shown_nothing, newcomer, newcomers, party_of, seat
from tests.support.servers import Site
from tests.support.visitor import PASSWORD, Visitor

ONLY_NEWS = """
from games.live import periodic
async def nothing(): pass
periodic.refresh_screens = periodic.catch_up = periodic.check_identities = nothing
"""
SHORT = {"length": 1, "preset": "suit-or-rank"}


@pytest.fixture(scope="module")
def site():
    with Site(prelude=ONLY_NEWS, CRAZY8_RATE_LIMITS="off") as site:
        yield site
        assert site.errors() == []


async def shows(socket, region, text):
    await socket.until(lambda: any(text in frame.partition(f'id="{region}"')[2] for frame in socket.frames))


async def group_of(site, organiser, *others):
    """Returns its page's address."""
    made = await organiser.post("/groups/new/", group_name="Chez nous")
    [(number, invite)] = site.sql("SELECT id, invite FROM games_playergroup ORDER BY id DESC LIMIT 1")
    assert made.status_code == 302
    for person in others:
        await person.post(f"/groups/{number}/{invite}/")
    return re.search('data-live="(.*?)"', (await organiser.get(f"/groups/{number}/{invite}/")).text)[1]


async def event_of(organiser, *players):
    options = {"title": "Le tournoi", "heats": 1, "minutes": 5, "timer": 60, "time_zone": "UTC", **SHORT}
    made = await organiser.post("/events/new/", **options)
    assert made.status_code == 302, made.text
    for player in players:
        await player.post(made.headers["location"])
    return made.headers["location"]


async def rename(person, name):
    assert (await person.post("/accounts/name/", display_name=name)).status_code == 302


async def test_one_socket_shows_one_screen_after_another_and_hears_only_of_the_present_one(site):
    party = await party_of(site, visibility="private")
    me, socket = party.people[1], party.sockets[1]
    lobby = await me.open_lobby(visibility="private", title="La suite")
    await socket.show(lobby)
    assert ("lobby" in socket.regions, socket.hand) == (True, [])
    await party.sockets[0].move()
    assert await answers_to(socket, {"do": "announce"}) == ["not_started"]
    assert "now" not in socket.regions
    await socket.show(party.path)
    assert (socket.now("revision"), len(socket.hand) >= 3) == (party.stored("revision"), True)

    outsider = await (await newcomer(site)).socket("/")
    await outsider.show(party.path)
    await assert_shown_nothing(outsider)


async def test_a_groups_page_shows_who_comes_a_table_a_result_and_a_new_name(site):
    ana, ben = await newcomers(site, 2)
    page = await group_of(site, ana, ben)
    hers = await ana.socket(page)
    await ben.socket("/")
    await shows(hers, "here", ben.name)

    number = page.split("/")[2]
    table = (await ben.post(f"/groups/{number}/play/")).headers["location"]
    await shows(hers, "tonight", ben.name)
    await ana.post(f"/groups/{number}/play/")
    site.sql("UPDATE games_lobby SET rules = '{\"first_round\": 1}' WHERE slug = %s", table.split("/")[2])
    await ben.post(f"{table}start/", htmx=True, fill_to=3)
    await (await seat(site, table, [ana, ben])).finish()
    await shows(hers, "standings", ben.name)

    await rename(ben, "Benoît")
    await shows(hers, "standings", "Benoît")


async def test_an_events_pages_show_entries_names_and_results(site):
    organiser, first, second = await newcomers(site, 3)
    event = await event_of(organiser, first)
    players, standings, page = [
        await organiser.socket(f"{event}{part}") for part in ("players/", "standings/", "")
    ]
    await second.post(event)
    await shows(players, "entrants", second.name)
    await shows(page, "present", second.name)

    theirs = await first.socket(event)
    assert (await organiser.post(f"{event}control/", htmx=True, do="start")).status_code == 204
    await shows(theirs, "my_entry", "data-leads-to")
    table = re.search('data-leads-to="(.*?)"', theirs.regions["my_entry"])[1]
    await (await seat(site, table, [first, second])).finish()
    await shows(page, "leaders", second.name)

    await second.post("/accounts/delete/", password=PASSWORD)
    await shows(standings, "full_standings", "Anonymous")


async def test_a_deleted_name_is_shown_in_each_viewers_language(site):
    party = await party_of(site, **SHORT)
    await party.finish()
    in_french, in_english = [await Visitor(site.url, code).socket(party.path) for code in ("fr", "en")]
    await party.people[0].post("/accounts/delete/", password=PASSWORD)
    await shows(in_french, "panel", "Anonyme")
    await shows(in_english, "panel", "Anonymous")
    assert "Anonymous" not in "".join(in_french.frames)


async def test_a_new_name_reaches_the_front_page_a_lobby_and_a_table(site):
    party = await party_of(site)
    host = party.people[0]
    lobby = await host.open_lobby()
    front, waiting = [await Visitor(site.url).socket(path) for path in ("/", lobby)]
    await rename(host, "Philomène")
    await shows(waiting, "lobby", "Philomène")
    await shows(front, "listing", "Philomène")
