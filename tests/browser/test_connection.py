import signal

from playwright.sync_api import expect

from tests.browser.person import arrange, play_to_the_end, seat_together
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
        expect(friend("#feed")).to_contain_text("Ana plays 7")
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

    expect(me("#standings tbody tr")).to_have_count(3)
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
