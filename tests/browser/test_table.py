"""What a tap does, from arranged positions."""

import itertools
import re

import pytest
from playwright.sync_api import expect

from tests.browser.person import arrange, seat_together

OTHERS = ["KH KS 9S", "QS TS 7S"]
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


def test_taps_that_play(trio, site):
    me, left, right = trio
    arrange(site, me, ["9C 6C 6D 6H 8S 5H QD", "KH 7C 9S 9H", "QS TS 7S"])
    expect(me.page).to_have_title(re.compile("Your turn"))

    me.card("5H").click()
    expect(me("#toast")).to_have_text(
        "The same rank is not enough: play a club or your wild card, or draw. "
        "The house rule “Same rank fits” would allow it."
    )

    me.card("8S").click()
    expect(me(".suits small")).to_have_text(["2 in hand", "2 in hand", "0 in hand", "2 in hand"])
    me("#suit-picker [data-cancel]").click()
    expect(me("#suit-picker")).to_be_hidden()

    me.card("6C").click()
    assert me.cards_in("#group-order") == ["6C", "6D", "6H"]
    me("#group-cards [data-card='6D']").dblclick()  # put back, and picked again
    assert me.cards_in("#group-order") == ["6C", "6H", "6D"]
    me("#group-cards [data-card='6D']").click()
    me("#group-play").click()
    expect(left("#pile .card")).to_have_attribute("data-card", "6H")
    assert left.cards_in("#feed li:first-child") == left.cards_in(".did") == ["6C", "6H"]
    expect(left("#spoken p").filter(has_text="played 6 of clubs 6 of hearts")).to_have_count(1)

    left.card("KH").click()  # no choices: one tap
    expect(right("#pile .card")).to_have_attribute("data-card", "KH")

    right("#act").click()  # nothing fits, and neither does the 3 of diamonds: one tap draws and passes
    expect(right.card("3D")).to_be_visible()  # until then, cards from the arranging may count as new
    expect(right("#feed li").first).to_have_text("You drew and passed.")
    expect(right("#hand .fresh")).to_have_attribute("data-card", "3D")
    me.card("8S").and_(me("[data-play]")).click()
    me("[name=suit][value=C]").click()
    expect(left("#force.asked")).to_contain_text("Asked: Clubs")
    left.card("9S").click()
    expect(left("#toast")).to_have_text("Clubs were requested: play a club or draw.")


def test_last_card_and_catching(trio, site):
    me, left, right = trio
    arrange(site, me, ["9C KD", "7C KS", "TC 7S"])
    me("#last").click()
    me.card("9C").click()
    expect(right(".seat em")).to_have_count(1)

    left.page.evaluate("""() => new MutationObserver(() => {
      if (document.querySelector("[value=catch]:not([hidden])")) window.offeredAt ??= Date.now() / 1000;
    }).observe(document.body, { subtree: true, attributes: true, childList: true })""")
    left.card("7C").click()  # the site does not announce for them
    expect(left("#last")).to_have_class("urgent")
    right.card("TC").and_(right("[data-play]")).click()
    catch = left("[value=catch]")
    opens = float(catch.get_attribute("data-at"))
    left("#last").click()  # pressed after
    catch.click()
    assert left.page.evaluate("window.offeredAt") >= opens - 0.02
    expect(right("#hand .card")).to_have_count(3)
    expect(right("#feed li").first).to_contain_text("caught you, as you had not called “Last card!”: +2.")
    expect(me("[value=catch]")).to_have_count(0)


def test_a_selection_and_an_open_picker_survive_other_peoples_moves(trio, site):
    me, left, right = trio
    arrange(site, me, ["6C 6D 6H KD", "9H", "7C QS TS"], turn=2)
    me.card("KD").click()
    right.card("7C").click()
    expect(me("#status.mine")).to_be_visible()
    expect(me.card("KD")).to_have_class(re.compile("raised"))
    expect(me.card("KD")).to_be_focused()

    me.card("6C").click()
    me("#group-cards [data-card='6D']").click()
    left("#last").click()
    expect(me("#feed")).to_contain_text("Last card!")
    expect(me("#group-cards [data-card='6D']")).to_be_focused()
    assert me.cards_in("#group-order") == ["6C", "6H"]


def test_hints_and_preferences(alone, site):
    me = alone(locale="fr-CA")
    arrange(site, me, ["KC 2C JD QH", *OTHERS])
    expect(me("[data-hint=follow]")).to_be_visible()
    expect(me("#hand .card")).to_have_text(["2", "R", "V", "D"])
    me("#hint-ok").click()
    expect(me("[data-hint=two]")).to_be_visible()
    expect(me("#hand .explained")).to_have_id("2C")

    me(".bar [data-sheet=menu]").click()
    for control in ("[name=hints]", "#sort", "#mute"):
        with me.page.expect_response("**/preferences/"):
            me(control).click()
    me.page.reload()
    me.wait_at_table()
    expect(me("#hint")).to_be_hidden()
    expect(me("#mute")).to_have_attribute("aria-pressed", "true")
    assert me.hand == ["2C", "JD", "QH", "KC"]

    me(".bar [data-sheet=menu]").click()
    me.page.check("[name=four_colours]")
    expect(me.card("JD")).to_have_css("color", "rgb(20, 80, 184)")
    me.page.check("[name=auto_draw]")
    me("#menu .icon-button[data-close]").click()
    arrange(site, me, ["KH QH", "9C 9S TS", "TC QS 7S"], stock="7C 3D 3H", wait=False)
    expect(me.card("7C")).to_be_visible()
    expect(me("#hand .fresh")).to_have_attribute("data-card", "7C")
