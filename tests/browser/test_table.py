"""What a tap does, from arranged positions."""

import itertools
import re

import pytest
from playwright.sync_api import expect

from tests.browser.person import DESKTOP, LANDSCAPE, PHONE, arrange, seat_together

OTHERS = ["KH KS 9S", "QS TS 7S"]
THIRTY = " ".join(rank + suit for rank in "A245678JQK" for suit in "CDH")
numbers = itertools.count(100)


@pytest.fixture
def trio(arrive):
    """Three people, in playing order."""
    people = [arrive(f"Joueur {next(numbers)}") for _ in range(3)]
    seat_together(*people, preset="suit-only")
    return sorted(people, key=lambda person: person("#table").get_attribute("data-seat"))


@pytest.fixture
def alone(arrive):
    def sit(size=3, **options):
        person = arrive(f"Joueur {next(numbers)}", **options)
        seat_together(person, size=size, preset="suit-only")
        return person

    return sit


def card(person, code):
    return person(f"#hand [id='{code}']")


def cards_in(locator):
    return locator.locator("[data-card]").evaluate_all("all => all.map((card) => card.dataset.card)")


def test_taps_that_play(trio, site):
    me, left, right = trio
    arrange(site, me, ["9C 6C 6D 6H 8S 5H QD", "KH 7C 9S 9H", "QS TS 7S"])
    expect(me.page).to_have_title(re.compile("Your turn"))

    card(me, "5H").click()
    expect(me("#toast")).to_have_text(
        "The same rank is not enough: play a club or your wild card, or draw. "
        "The house rule “Same rank fits” would allow it."
    )

    card(me, "8S").click()
    expect(me(".suits small")).to_have_text(["2 in hand", "2 in hand", "0 in hand", "2 in hand"])
    me("#suit-picker [data-cancel]").click()
    expect(me("#suit-picker")).to_be_hidden()

    card(me, "6C").click()
    assert cards_in(me("#group-order")) == ["6C", "6D", "6H"]
    me("#group-cards input").nth(1).check()
    assert cards_in(me("#group-order")) == ["6C", "6H", "6D"]
    me("#group-cards [data-card='6D']").click()
    me("#group-play").click()
    expect(left("#pile .card")).to_have_attribute("data-card", "6H")
    assert cards_in(left("#feed li").last) == ["6C", "6H"]
    expect(left("#spoken p").filter(has_text="plays 6 of clubs 6 of hearts")).to_have_count(1)

    card(left, "KH").click()  # no choices: one tap
    expect(right("#pile .card")).to_have_attribute("data-card", "KH")

    right("#act").click()  # nothing fits, and neither does the 3 of diamonds: one tap draws and passes
    expect(card(right, "3D")).to_be_visible()  # until then, cards from the arranging may count as new
    expect(right("#hand .fresh")).to_have_attribute("data-card", "3D")
    card(me, "8S").and_(me("[data-play]")).click()
    me("[name=suit][value=C]").click()
    expect(left("#force.asked")).to_contain_text("Asked: clubs")
    card(left, "9S").click()
    expect(left("#toast")).to_have_text("Clubs were requested: play a club or draw.")


def test_the_proposed_order_spares_my_jack_of_clubs(alone, site):
    me = alone()
    arrange(site, me, ["JC JD JH 9S", *OTHERS])
    card(me, "JC").click()
    assert cards_in(me("#group-order")) == ["JC", "JD"]
    expect(me("#group-cards [data-card=JH]")).to_have_attribute("aria-pressed", "false")
    expect(me("#group-warning")).to_be_visible()


def test_last_card_and_catching(trio, site):
    me, left, right = trio
    arrange(site, me, ["9C KD", "7C KS", "TC 7S"])
    me("#last").click()
    card(me, "9C").click()
    expect(right(".seat em")).to_have_count(1)

    left.page.evaluate("""() => new MutationObserver(() => {
      if (document.querySelector("[value=catch]:not([hidden])")) window.offeredAt ??= Date.now() / 1000;
    }).observe(document.body, { subtree: true, attributes: true, childList: true })""")
    card(left, "7C").click()  # the site does not announce for them
    expect(left("#last")).to_have_class("urgent")
    card(right, "TC").and_(right("[data-play]")).click()
    catch = left("[value=catch]")
    opens = float(catch.get_attribute("data-at"))
    left("#last").click()  # pressed after
    catch.click()
    assert left.page.evaluate("window.offeredAt") >= opens - 0.02
    expect(right("#hand .card")).to_have_count(3)
    expect(me("[value=catch]")).to_have_count(0)


def test_a_selection_and_an_open_picker_survive_other_peoples_moves(trio, site):
    me, left, right = trio
    arrange(site, me, ["6C 6D 6H KD", "9H", "7C QS TS"], turn=2)
    card(me, "KD").click()
    card(right, "7C").click()
    expect(me("#status.mine")).to_be_visible()
    expect(card(me, "KD")).to_have_class(re.compile("raised"))
    expect(card(me, "KD")).to_be_focused()

    card(me, "6C").click()
    me("#group-cards [data-card='6D']").click()
    left("#last").click()
    expect(me("#feed")).to_contain_text("Last card!")
    expect(me("#group-cards [data-card='6D']")).to_be_focused()
    assert cards_in(me("#group-order")) == ["6C", "6H"]


HIT_TEST = """(selector) => [...document.querySelectorAll(selector)].map((element) => {
  const box = element.getBoundingClientRect();
  const owns = (x, y) => element.contains(document.elementFromPoint(x, y));
  let [left, top] = [box.left + 2, box.top + 2];
  for (let y = top; y < box.bottom - 20; y += 2) {
    for (let x = left; x < box.right - 20; x += 2) {
      if (owns(x, y + 10) && owns(x + 20, y + 10) && owns(x + 10, y) && owns(x + 10, y + 20)) return "";
    }
  }
  return element.id || element.className;
}).filter(Boolean)"""


def test_six_players_and_any_hand_fit_every_screen(alone, site):
    me = alone(size=6, locale="fr-CA")
    me("#hints-off").click()
    for hand in ("9H", "6C 6D 8H JC JH KS QD 2H", THIRTY):
        arrange(site, me, [hand, "9S TS", "7S 7S", "KS 4S", "AS 5S", "QS 6S"], stock="3S")
        for size in (LANDSCAPE, DESKTOP, PHONE):
            me.page.set_viewport_size(size)
            me.page.evaluate(
                "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
            )
            page_size = me.page.evaluate(
                "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
            )
            assert page_size == [size["width"], size["height"]]
            assert me.page.evaluate(HIT_TEST, "#hand .card, .opponent, #pile") == [], (hand, size)
            for part in me(".opponent, #pile, #force, .actions button").all():
                expect(part).to_be_in_viewport(ratio=0.99)
            assert (
                min(
                    button.bounding_box()["height"]
                    for button in me(".actions button, .bar button:visible").all()
                )
                >= 44
            )

    card(me, "AC").click(position={"x": 10, "y": 14})  # overlapping cards: the first tap only raises
    expect(card(me, "AC")).to_have_class(re.compile("raised"))
    expect(me("#hand .sent")).to_have_count(0)
    card(me, "AC").click(position={"x": 10, "y": 14})
    expect(card(me, "AC")).to_have_count(0)
    assert me.page.evaluate("document.querySelectorAll('.flying').length") == 0


def test_no_sheet_or_picker_covers_the_hand_or_last_card(trio, site):
    me = trio[0]
    arrange(site, me, ["8H 6C 6D", *OTHERS])
    for opener in (
        "#chat-button",
        ".bar [data-sheet=menu]",
        ".bar [data-sheet=rules]",
        "[id='8H']",
        "[id='6C']",
    ):
        me(opener).click()
        expect(me(".sheet:visible, .picker:visible")).to_have_count(1)
        assert me.page.evaluate(HIT_TEST, "#hand .card, #last") == []


def test_hints_and_preferences(alone, site):
    me = alone(locale="fr-CA")
    expect(me("[data-hint=suit-only]")).to_be_visible()
    arrange(site, me, ["KC 2C JD QH", *OTHERS])
    expect(me("#hand .card")).to_have_text(["2", "R", "V", "D"])
    me("#hint-ok").click()
    expect(me("[data-hint=two]")).to_be_visible()

    for control in ("#hints-off", "#sort", "#mute"):
        with me.page.expect_response("**/preferences/"):
            me(control).click()
    me.page.reload()
    me.wait_at_table()
    expect(me("#hint")).to_be_hidden()
    expect(me("#mute")).to_have_attribute("aria-pressed", "true")
    assert me.hand == ["2C", "JD", "QH", "KC"]

    me(".bar [data-sheet=menu]").click()
    me.page.check("[name=four_colours]")
    expect(card(me, "JD")).to_have_css("color", "rgb(20, 80, 184)")
    me.page.check("[name=auto_draw]")
    me("#menu [data-close]").click()
    arrange(site, me, ["KH QH", "9C 9S TS", "TC QS 7S"], stock="7C 3D 3H", wait=False)
    expect(card(me, "7C")).to_be_visible()
    expect(me("#hand .fresh")).to_have_attribute("data-card", "7C")
