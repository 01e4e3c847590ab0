import hashlib
import re

from playwright.sync_api import expect

from games.engine import read_record
from games.engine.record import steps
from tests.browser.person import DESKTOP, HOME_NETWORK, seat_together


def finish(site, person):
    game = f"Game.objects.get(lobby__slug={person.slug!r})"
    site.run(f"from tests.support.cast import play_out; play_out({game})")
    expect(person("#verdict")).to_be_visible()


def test_stepping_through_a_game(arrive, site):
    me = arrive("Revue", DESKTOP)
    seat_together(me, first_round=3)
    finish(site, me)
    table = me.page.url
    record = read_record(me.page.request.get(f"{table}record.json").body())
    states = [record.start(), *(step.state for step in steps(record))]

    def expect_move(number):
        expect(me("#position")).to_have_attribute("data-move", str(number))
        expect(me("#pile .card")).to_have_attribute("data-card", states[number].pile[-1])

    me.page.goto(f"{table}review/?move=3")
    expect_move(3)
    expect(me("#position :is(.shown-hand, .laid-out) [data-card]")).to_have_count(
        sum(map(len, states[3].hands))
    )
    me.page.keyboard.press("ArrowRight")
    expect_move(4)
    me("[data-by='-1']").click()
    expect_move(3)
    me("#move").fill("5")
    expect_move(5)
    me("#viewpoint").select_option("1")
    expect(me("#position :is(.shown-hand, .laid-out) [data-card]")).to_have_count(len(states[5].hands[1]))
    expect(me.page).to_have_url(f"{table}review/?move=5&seat=1")
    expect(me("#coach h2")).to_contain_text(record.players[1])
    me("aside summary").click()
    me(".jumps a").last.click()
    expect_move(len(record.moves))
    me("[data-go='0']").first.click()
    me("#autoplay").click()
    expect(me("#position")).not_to_have_attribute("data-move", "0")


def test_the_review_and_the_log_keep_their_place_and_fit_the_screen(arrive, site):
    me = arrive("Relectrice", DESKTOP, locale="fr-CA")
    seat_together(me, size=6, first_round=2)
    finish(site, me)
    table = me.page.url

    me.page.goto(f"{table}review/?move=3")
    me("[data-by='1']").click()
    expect(me("#move-number")).to_have_text("4")
    me("#share button").click()
    expect(me("#share [name=undo]")).to_be_visible()
    expect(me("#position")).to_have_attribute("data-move", "4")

    figures = me("#analysis").get_by_role("table")
    assert figures.evaluate("(table) => table.scrollWidth <= table.parentElement.clientWidth")
    me.page.set_viewport_size({"width": 320, "height": 568})
    assert me.page.evaluate("document.documentElement.scrollWidth") == 320

    me.expected_errors = ["net::ERR", "htmx:"]
    me.context.set_offline(True)
    with me.page.expect_event("requestfailed"):
        me("[data-by='1']").click()
    expect(me("#move")).to_have_value("4")
    expect(me("#move-number")).to_have_text("4")
    me.context.set_offline(False)

    me.page.goto(f"{table}log/")
    me("select[name=seat]").select_option("1")
    expect(me.page).to_have_url(re.compile("seat=1"))
    lines = me(".log li").all_text_contents()
    me.page.reload()
    expect(me("select[name=seat]")).to_have_value("1")
    assert me(".log li").all_text_contents() == lines


def test_over_plain_http_a_link_is_copied_and_the_deal_is_checked_against_what_was_kept(arrive, site):
    me = arrive()
    me.page.goto(f"http://{HOME_NETWORK}:{site.port}/play/new/?private")
    assert me.page.evaluate("[isSecureContext, 'clipboard' in navigator]") == [False, False]
    me.page.fill("[name=name]", "Mamie")
    me.page.check("[name=length][value='3']")
    me("#create").click()
    link = me.wait_in_lobby()
    me("[data-copy]").click()
    me("#chat-form input").press("Control+v")
    expect(me("#chat-form input")).to_have_value(link)

    me("#start").click()
    me.wait_at_table()
    finish(site, me)
    expect(me("[data-verdict=checked]")).to_be_visible()
    me("#fairness a").click()
    expect(me("#deal [data-verdict=checked]")).to_contain_text("This browser saw the hash")
    kept = me.page.evaluate("localStorage.shares")
    for change, verdict in [
        ("shares[0].contribution = '0'.repeat(32)", "unused"),
        ("shares[0].hash = '0'.repeat(64)", "failed"),
        ("shares.pop()", "absent"),
    ]:
        me.page.evaluate(
            f"{{ const shares = {kept}; {change}; localStorage.shares = JSON.stringify(shares); }}"
        )
        me.page.reload()
        expect(me("#fairness")).to_have_attribute("data-result", verdict)
        expect(me("[data-verdict]:visible")).to_have_attribute("data-verdict", verdict)


def test_the_pages_sha256_agrees_with_pythons(arrive):
    page = arrive().page
    page.goto("/rules/")
    texts = ["é" * 3, *("a" * length for length in range(130))]
    found = page.evaluate("async (texts) => texts.map((await import('/static/js/sha256.js')).sha256)", texts)
    assert found == [hashlib.sha256(text.encode()).hexdigest() for text in texts]


def test_a_review_that_a_busy_site_refused_loads_by_itself_later(arrive, site):
    me = arrive("Patiente", DESKTOP)
    seat_together(me, first_round=3)
    finish(site, me)
    me.expected_errors.append("503")
    me.page.route("**/review/analysis/", lambda route: route.fulfill(status=503), times=1)
    with me.page.expect_response(lambda answer: answer.url.endswith("/analysis/") and answer.ok):
        me.page.goto(f"{me.page.url}review/")
    expect(me("#analysis")).not_to_contain_text("Studying the game")
