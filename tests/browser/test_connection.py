import json
import re
import signal
from urllib.parse import parse_qsl

from playwright.sync_api import expect

from tests.browser.person import arrange, by_clicking, play_to_the_end, seat_together
from tests.support.servers import Site

HANDS = ["9C 7C KD QD", "KH KS 9S", "QS TS 7S"]
NETWORK_ERRORS = ["net::ERR", "WebSocket", "htmx:"]


def test_the_page_notices_a_frozen_server_and_a_restart_and_plays_no_stale_click(arrive):
    with Site() as site:
        me, friend = arrive("Ana", at=site), arrive("Ben", at=site)
        me.expected_errors = friend.expected_errors = NETWORK_ERRORS
        seat_together(me, friend)
        arrange(site, me, HANDS)

        site.process.send_signal(signal.SIGSTOP)
        expect(me("#offline")).to_be_visible()
        me("[id='9C']").click()
        expect(me("#toast")).to_contain_text("did not go through")
        site.process.kill()
        site.process.wait()
        site.start()

        me.wait_at_table()
        expect(me("#offline")).to_be_hidden()
        assert me.hand == ["7C", "9C", "QD", "KD"]
        moves = int(me("#now").get_attribute("data-moves"))
        me("[id='7C']").click()
        expect(friend("#feed")).to_contain_text("Ana played 7")
        assert site.run(f"print(Move.objects.get(sequence={moves}).cards)") == "7C"


def test_a_game_is_played_where_sockets_are_blocked(arrive):
    me, friend = arrive("Sans Prise"), arrive("Avec Prise")
    me.page.route_web_socket("**/live/*", lambda socket: socket.close())
    url = friend.open_lobby("private", first_round=1)
    me.page.goto(url)
    me("#join").click()
    me.wait_in_lobby()
    expect(friend("#start")).to_have_text("Add a bot and start")
    friend("#start").click()
    expect(me("#table")).to_be_visible()
    friend.wait_at_table()

    play_to_the_end([me, friend])

    expect(me("#standings li")).to_have_count(3)
    expect(me("#offline")).to_be_hidden()
    expect(me("#table[data-connected]")).to_have_count(0)


def test_the_timer_runs_by_the_servers_clock(arrive):
    host, skewed = arrive("Horloge"), arrive("Retard")
    skewed.page.add_init_script("{ const now = Date.now; Date.now = () => now() - 3600_000; }")
    url = host.open_lobby("public")
    skewed.page.goto(url)
    skewed("#join").click()
    skewed.wait_in_lobby()
    expect(host("#start")).to_have_text("Add a bot and start")
    host("#start").click()
    expect(skewed("#clock")).to_be_visible()
    assert 0 < int(skewed("#clock").text_content().split()[0]) <= 60


def test_a_move_is_the_same_form_over_the_socket_and_as_a_post(arrive, site):
    wired, unwired = arrive("Filaire"), arrive("Sans Fil")
    frames, posts = [], []
    wired.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: frames.append(frame)))
    wired.page.on(
        "request", lambda request: posts.append(request) if request.url.endswith("/command/") else None
    )
    seat_together(wired, unwired, arrive("Troisième"))  # a bot would answer the request at once
    unwired.page.route_web_socket("**/live/*", lambda socket: socket.close())
    unwired.page.reload()
    arrange(site, wired, ["8H 9C KD", "8D 9S KS", "QS TS 7S"])
    wired("[id='8H']").click()
    wired("[name=suit][value=D]").click()
    expect(wired("#force.asked")).to_contain_text("Diamonds")
    arrange(site, unwired, ["8H 9C KD", "8D 9S KS", "QS TS 7S"])
    unwired("[id='8H']").click()
    with unwired.page.expect_request("**/command/") as post:
        unwired("[name=suit][value=D]").click()

    [framed] = [dict(parse_qsl(frame)) for frame in frames if not frame.startswith("pong")]
    for fields in (framed, post.value.post_data_json):
        assert fields.keys() == {"do", "cards", "suit", "announce", "token", "sent"}
        assert (fields["do"], fields["cards"], fields["suit"]) == ("play", "8H", "D")
    assert posts == []


def test_a_click_made_while_a_post_is_unanswered_is_not_sent_afterwards(arrive, site):
    me, friend = arrive("Pressée"), arrive("Patient")
    seat_together(me, friend)
    me.page.route_web_socket("**/live/*", lambda socket: socket.close())
    me.page.reload()
    arrange(site, me, ["9C 7C KD", "KH KS 9S", "QS TS 7S"])
    held = []
    me.page.route("**/command/", lambda route: held.append(route))
    me("[id='9C']").click()
    me("[id='7C']").click()
    with me.page.expect_response("**/command/"):
        held[0].continue_()
    expect(me("[id='9C']")).to_have_count(0)
    with me.page.expect_response("**/poll/"):
        pass
    assert len(held) == 1


def test_open_pages_reload_after_an_upgrade_with_or_without_a_socket(arrive):
    with Site(CRAZY8_RATE_LIMITS="off") as site:
        people = player, polling, visitor = arrive("Ana", at=site), arrive("Ben", at=site), arrive(at=site)
        seat_together(player, polling)
        polling.page.route_web_socket("**/live/*", lambda socket: socket.close())
        polling.page.reload()
        player.page.route("**/poll/", lambda route: route.abort())
        visitor.page.goto("/")
        for person in people:
            person.expected_errors = [*NETWORK_ERRORS, "404"]  # which tells a polling page to reload
        with site.down():
            site.environment["TEST_SETTINGS"] = json.dumps({"PAGE_VERSION": "next"})
        for person in people:
            expect(person("body")).to_have_attribute("data-version", "next")


def test_the_feed_goes_on_after_the_table_is_rebuilt_from_its_log(arrive, site):
    people = [arrive(name) for name in ("Journal", "Journée", "Journalier")]
    seat_together(*people)
    me = people[0]
    for _round in range(4):
        for person in people:
            person.act(by_clicking)
    game = f"(SELECT id FROM games_lobby WHERE slug = '{me.slug}')"
    site.sql(f"UPDATE games_game SET snapshot = '', revision = revision + 1 WHERE lobby_id = {game}")
    [(revision,)] = site.sql(f"SELECT revision FROM games_game WHERE lobby_id = {game}")
    for person in people:
        expect(person("#now")).to_have_attribute("data-revision", str(revision))
    assert me("#feed li").count() > 3
    me.page.evaluate("document.querySelector('#spoken').replaceChildren()")
    next(person for person in people if person("#status.mine").count()).act(by_clicking)
    expect(me("#spoken p").filter(has_text=re.compile("You |Journ"))).to_have_count(1)


def test_a_wifi_portals_page_never_lands_in_the_hand(arrive, site):
    me, friend = arrive("Portail"), arrive("Témoin")
    seat_together(me, friend)
    arrange(site, me, HANDS)
    me.page.route_web_socket("**/live/*", lambda socket: socket.close())
    me.page.route("**/command/", lambda route: route.fulfill(content_type="text/html", body="<h1>Café</h1>"))
    me.page.reload()
    me("[id='9C']").click()
    expect(me("#toast")).to_be_visible()
    expect(me("body")).not_to_contain_text("Café")
    assert me.hand == ["7C", "9C", "QD", "KD"]


def test_polls_with_nothing_new_are_answered_briefly_and_wait_as_long_as_they_are_asked(arrive):
    me = arrive("Patiente")
    me.expected_errors = [*NETWORK_ERRORS, "503"]
    me.page.route_web_socket("**/live/*", lambda socket: socket.close())
    me.page.clock.install()
    with me.page.expect_response(lambda answer: answer.url.endswith("/poll/") and answer.status == 204):
        me.open_lobby("private")
    polls = []

    def refuse(route):
        polls.append(route)
        route.fulfill(status=503, headers={"Retry-After": "600"})

    me.page.route("**/poll/", refuse)
    expect(me("#offline")).to_be_visible()
    me.page.clock.run_for(5000)
    assert len(polls) == 1
