"""Someone with five minutes: the first screen, the daily deal, and trying a position again."""

import re
from pprint import pformat

from playwright.sync_api import expect

from tests.browser.inspector import Inspector
from tests.browser.person import DESKTOP, arrange, play_to_the_end, seat_together


def test_a_guest_plays_the_daily_deal_once_and_then_practises_on_it(arrive):
    me, inspect = arrive(), Inspector()
    me.page.goto("/daily/")
    me("main button").first.click()
    me.wait_at_table()
    table, hand = me.page.url, me.hand
    me.page.go_back()
    me(":is(#play-daily, #resume)").click()
    me.wait_at_table()
    assert (me.page.url, me.hand) == (table, hand)

    play_to_the_end([me])

    expect(me("#story")).to_contain_text("From the coach")
    me("#see-daily").click()
    expect(me("#daily-result")).to_have_text(re.compile("You won in|You finished in place"))
    expect(me("#everyone h2")).to_have_text("1 player")
    inspect(me)
    assert not inspect.violations, pformat(inspect.violations, width=200)

    me("#expert-game").click()
    me.page.get_by_role("button", name="Play on from here").click()
    me.wait_at_table()
    me.page.set_viewport_size(DESKTOP)
    expect(me(".bar .kind")).to_have_text("Practice")
    mark, track = me(".bar .kind").bounding_box(), me("#track").bounding_box()
    assert mark["x"] + mark["width"] < track["x"]
    assert (me.page.url != table, me.hand) == (True, hand)


def test_drawing_for_me_is_offered_once_and_the_pace_is_at_hand(arrive, site):
    me, friend, other = arrive("Bloquée"), arrive("Aidante"), arrive("Patiente")

    def get_stuck():
        arrange(site, me, ["KH KS", "9H 9S", "QS TS"])
        expect(me("#act[data-stuck]")).to_be_visible()

    seat_together(me, friend, other, preset="suit-only")
    for _turn in range(3):
        expect(me("#draw-offer")).to_be_hidden()
        get_stuck()
    me("#draw-offer-no").click()
    me.page.reload()
    me.wait_at_table()
    for _turn in range(4):
        get_stuck()
    expect(me("#draw-offer")).to_be_hidden()

    me.page.evaluate("localStorage.removeItem('drawing offered')")
    me.page.reload()
    me.wait_at_table()
    for _turn in range(3):
        get_stuck()
    me("#draw-offer-yes").click()
    expect(me("#hand .card")).to_have_count(3)

    seat_together(me)
    me("#pace").select_option("slow")
    expect(me("#pace + span")).to_have_text("Slow")
