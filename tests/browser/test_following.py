"""A tab keeps its document and its socket from page to page, and its addresses behave as ordinary ones."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.person import DESKTOP, play_to_the_end

SHORT = {"visibility": "private", "size": 3, "preset": "suit-or-rank", "length": 1}
FOLLOW_A_LINK = """(href) => {
  const link = Object.assign(document.body.appendChild(document.createElement("a")), { href });
  link.dataset.follow = "";
  link.click();
}"""


def watch(person):
    """Returns the lists of the documents and the sockets that they open from now on."""
    documents, sockets = [], []
    person.page.on("request", lambda one: documents.append(one.url) if one.is_navigation_request() else None)
    person.page.on("websocket", lambda one: sockets.append(one.url))
    return documents, sockets


@pytest.mark.parametrize("has_socket", [True, False], ids=["with a socket", "by polling"])
def test_from_the_lobby_through_a_rematch_and_back(arrive, has_socket):
    host, friend = people = [arrive(f"{name} {has_socket}") for name in ("Ana", "Ben")]
    first = host.post("/play/new/", **SHORT)
    friend.post(f"{first}join/")
    documents, sockets = watch(friend)
    if not has_socket:
        friend.page.route_web_socket("**/live/*", lambda socket: socket.close())
    for person in people:
        person.page.goto(first)
        person.wait_in_lobby()
    if has_socket:
        expect(friend("[data-connected]")).to_have_count(1)
    lobby_title = friend.page.title()

    host("#start").click()
    expect(friend("#table")).to_be_visible()
    assert friend.page.title() != lobby_title
    host.wait_at_table()
    play_to_the_end(people)
    host("#play-again").click()
    second = host.wait_in_lobby()
    expect(friend("#rematch .answers")).to_be_visible()
    friend("#play-again").click()
    assert friend.wait_in_lobby() == second
    host("#start").click()
    expect(friend("#hand .card")).not_to_have_count(0)

    friend.page.go_back()
    expect(friend("#verdict")).to_be_visible()
    assert friend.page.url.endswith(first)
    friend.page.go_forward()
    expect(friend.page).to_have_url(second)
    expect(friend("#hand .card")).not_to_have_count(0)
    assert (len(documents), len(sockets)) == (1, int(has_socket))
    friend.page.reload()
    expect(friend("#hand .card")).not_to_have_count(0)


def test_an_idle_page_with_a_socket_makes_no_requests(arrive):
    me = arrive("Idle")
    me.page.clock.install()
    group, requests = me.post("/groups/new/", group_name="Chez nous"), []
    me.page.on("request", lambda one: requests.append(one.url))
    for path in (group, "/", "/rules/"):
        me.page.goto(path, wait_until="networkidle")
        expect(me("[data-connected]")).to_have_count(1)
        requests.clear()
        me.page.clock.run_for(5000)  # longer than the wait between two polls
        me.page.evaluate("fetch('/healthz/alive').then(() => {})")
        assert [url for url in requests if "healthz" not in url] == []


def test_a_tv_too_old_for_the_scripts_loads_its_page_again_and_again(arrive):
    host, tv = arrive("Télé"), arrive(size=DESKTOP)
    lobby = host.post("/play/new/", **SHORT)
    host.page.goto(lobby)
    host("#show-on-tv").click()
    tv.page.route("**/linked/*", lambda route: route.fulfill(body="a ?.?. b", content_type="text/javascript"))
    tv.page.goto("/tv/")
    tv("#tv-code").fill(host("#digits").text_content())
    tv.page.keyboard.press("Enter")
    expect(tv("#gathering")).to_contain_text("Télé")
    host.post(f"{lobby}start/", fill_to=3)
    expect(tv("#table .seat")).to_have_count(3)
    tv.page.close()
    assert tv.errors
    tv.errors.clear()


def test_a_game_that_starts_while_someone_is_typing_or_has_cancelled_a_link_still_reaches_them(arrive):
    host, friend = arrive("Hôte"), arrive("Bavarde")
    lobby = host.post("/play/new/", **SHORT | {"length": 8})
    friend.post(f"{lobby}join/")
    friend.page.goto(lobby)
    friend("#chat-text").press_sequentially("bonjour tout ")
    friend.page.evaluate("dispatchEvent(new Event('beforeunload'))")  # as a download or Stop leaves it
    host.post(f"{lobby}start/", fill_to=3)
    friend.wait_at_table()
    friend.page.keyboard.type("le monde")
    expect(friend("#chat-text")).to_have_value("bonjour tout le monde")

    host.post("/accounts/name/", display_name="Zelda")
    expect(friend.page).to_have_title(re.compile("Zelda’s table"))


def test_a_heat_that_starts_during_another_visit_is_not_missed(arrive, site):
    organiser, player, held = arrive("Organisatrice"), arrive("Lent"), []
    form = {"title": "Soirée", "heats": 1, "minutes": 5, "timer": 60, "preset": "suit-only", "length": 3}
    event = organiser.post("/events/new/", **form)
    organiser.post(event)
    player.post(event)
    with player.page.expect_websocket() as opened:
        player.page.goto(event)
    expect(player("[data-connected]")).to_have_count(1)
    player.page.route(f"**{event}standings/", lambda route: held.append(route))
    player.page.evaluate(FOLLOW_A_LINK, f"{event}standings/")
    with opened.value.expect_event("framereceived", lambda frame: "data-leads-to" in frame):
        organiser.post(f"{event}control/", do="start")
    held[0].continue_()
    player.wait_at_table()
