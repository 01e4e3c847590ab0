"""Six players with long names, in French, on every screen. The tests share one table."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import arrivals
from tests.browser.person import DESKTOP, LANDSCAPE, PHONE, arrange, seat_together
from tests.browser.sight import covered, touching

TINY = {"width": 640, "height": 280}
TABLET = {"width": 820, "height": 1180}
SCREENS = (PHONE, TINY, LANDSCAPE, TABLET, DESKTOP)
OTHERS = ["9S TS", "7S 7S 3C 3C 5D 5D 8D 8D KD KD QC QC", "KC 4S", "AS 5S", "QS 2S"]
EIGHT = "6C 6D 8H JC TH KS QD 2H"
TWENTY_SIX = "AC 2C 4C 5H 6C 6C 9H TC JC AD 6D 6D 8H TD QD AH 4H 6H 8S TH JH KH 3S 6S TS KS"
CUT_SHORT = """(names) => names
  .filter((name) => name.scrollWidth > name.clientWidth || name.scrollHeight > name.clientHeight + 1)
  .map((name) => name.textContent)"""


@pytest.fixture(scope="module")
def seated(chromium, site):
    with arrivals(chromium, site) as arrive:
        me = arrive("Mise en page", locale="fr-CA", has_touch=True, is_mobile=True)
        seat_together(me, size=6, preset="suit-only")
        game = f"(SELECT id FROM games_lobby WHERE slug = '{me.slug}')"
        longest = (int(me("#table").get_attribute("data-seat")) + 2) % 6
        site.sql(
            "UPDATE games_seat SET bot_name = CASE \"index\" WHEN %s THEN 'Jean-François Tremblay'"
            f" ELSE 'Grand-maman' END WHERE bot != '' AND game_id = {game}",
            longest,
        )
        site.sql(f"UPDATE games_game SET revision = revision + 1 WHERE lobby_id = {game}")
        expect(me(".opponent bdi").first).to_have_text("Grand-maman")
        yield me


@pytest.fixture
def me(seated, site):
    seated.page.set_viewport_size(PHONE)
    seated.page.reload()
    seated.wait_at_table()
    arrange(site, seated, ["KH 9H", *OTHERS], stock="3S")
    seated.command("draw")  # which passes, so that the bots play and fill the feed
    expect(seated("#feed")).to_contain_text("Vous avez pigé et passé.")
    expect(seated("#status.mine")).to_be_visible()
    return seated


def deal(site, me, hand):
    arrange(site, me, [hand, *OTHERS], stock="3S 3D")


def test_the_table_fits_and_a_hint_covers_nothing(me, site):
    deal(site, me, EIGHT)
    expect(me("#hint")).to_be_visible()
    assert sorted(me(".opponent .backs").evaluate_all("all => all.map((fan) => fan.children.length)")) == [
        *[2] * 4,
        12,
    ]
    for size in SCREENS:
        me.page.set_viewport_size(size)
        parts = "#track, .opponent .name, #pile, .centre .suit, #feed li:first-child, #hint, #status, #last"
        assert covered(me, parts) == [], size
        seats = ".opponent :is(.portrait, .wild-rank, .backs i, bdi, em, .chip)"
        assert touching(me, seats, "#force > *, #stock, #pile") == [], size
        cut_short = me(".opponent bdi").evaluate_all(CUT_SHORT)
        assert "Grand-maman" not in cut_short, size
        heights = me(".actions button, .bar button:visible").evaluate_all(
            "all => all.map((b) => b.offsetHeight)"
        )
        assert min(heights) >= 44


def test_every_card_stays_readable_and_reachable(me, site):
    for hand in (EIGHT, TWENTY_SIX):
        deal(site, me, hand)
        for size in SCREENS:
            me.page.set_viewport_size(size)
            assert covered(me, "#hand .card", share=0.6) == [], (hand, size)
    for size in (TINY, PHONE):
        me.page.set_viewport_size(size)
        me.card("6C").tap()
        expect(me("#group-cards .card")).to_have_count(6)
        assert covered(me, "#group-picker button, #pile, #feed li:first-child, #last") == [], size
        me("#group-picker [data-cancel]").tap()

    me.card("AC").tap()  # on small cards, the first tap only raises
    expect(me.card("AC")).to_have_class(re.compile("raised"))
    assert covered(me, "#hand .card") == []
    me.card("2C").tap()
    expect(me("#hand .raised")).to_have_id("2C")
    expect(me("#hand .sent")).to_have_count(0)
    me.card("2C").tap()
    expect(me.card("2C")).to_have_count(0)
    assert "AC" in me.hand


def test_no_sheet_or_picker_covers_the_hand_or_last_card(me, site):
    deal(site, me, "8H 6C 6D")
    for opener in (".bar [data-sheet=menu]", ".bar [data-sheet=rules]", "[id='8H']", "[id='6C']"):
        me(opener).tap()
        expect(me(".sheet:visible, .picker:visible")).to_have_count(1)
        assert covered(me, "#hand .card, #last") == []
    me(".bar [data-sheet=menu]").tap()
    expect(me("[data-sheet=keys]")).to_be_hidden()  # on a touch screen


def test_text_follows_the_browser_and_the_preference_enlarges_cards_too(me, site):
    def sizes():
        assert covered(me, "#pile, #feed li:first-child, #status, #act, #last") == []
        texts = ("#status", ".opponent bdi", "#feed li", "#hand .card")
        return [me(text).first.evaluate("(e) => parseFloat(getComputedStyle(e).fontSize)") for text in texts]

    def toggle(preference):
        with me.page.expect_response("**/preferences/"):
            me(f"[name={preference}]").evaluate("(box) => box.click()")

    deal(site, me, EIGHT)
    usual = sizes()
    toggle("large_cards")
    assert all(large >= 1.2 * size for large, size in zip(sizes(), usual, strict=True))
    toggle("large_cards")
    me.page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert sizes()[:3] == pytest.approx([2 * size for size in usual[:3]], rel=0.01)
    toggle("hints")  # while one shows, the seats scroll
    assert covered(me, ".opponent bdi") == []
    toggle("hints")
