"""The front page, the one tap to a link, and a first game that teaches."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.person import arrange, play_to_the_end, seat_together
from tests.browser.sight import covered, touching
from tests.support.servers import Site

ABOVE_THE_FOOTER = ":is(.site-header, main) :is(a, button, input, select, summary):visible"
RIVALS = ["9S TS 5H", "7S 7S KH", "KD QD TD"]


@pytest.fixture(scope="module")
def site():
    with Site(settings={"TIME_TO_READ": {"alone": 600, "in company": 600}}, CRAZY8_RATE_LIMITS="off") as site:
        yield site
        assert site.errors() == []


def test_the_front_page_has_seven_controls_at_most_and_fits_a_phone(arrive):
    visitor = arrive(locale="fr-CA")
    visitor.page.goto("/")
    expect(visitor(ABOVE_THE_FOOTER)).to_have_count(6)
    arrive("Publique").post("/play/quick/")
    expect(visitor("#public-tables")).to_contain_text("1 table attend")
    expect(visitor(ABOVE_THE_FOOTER)).to_have_count(7)
    assert covered(visitor, ABOVE_THE_FOOTER) == []
    for way in ("#play-bots", "#daily"):
        expect(visitor(way)).to_contain_text(re.compile(r"\d+\smin"))
    visitor("#public-tables").click()
    for way in ("#play-bots", "#play-bots-full", "#quick-game"):
        expect(visitor(way)).to_contain_text(re.compile(r"\d+\smin"))


def test_one_tap_gives_a_link_and_the_options_change_while_people_arrive(arrive):
    host, friend = arrive(), arrive("Amie")
    host.page.goto("/")
    host("#invite").dblclick()
    lobby = host.wait_in_lobby()
    expect(host("#options summary").first).to_contain_text("3 rounds")
    host("#first-name").fill("Julie")
    host.page.keyboard.press("Enter")
    expect(host("h1")).to_have_text("Julie’s table")
    host("#change-options").click()
    host("[name=length][value='5']").check()
    friend.page.goto(lobby)
    friend("#join").click()
    expect(host("#lobby")).to_contain_text("Amie")
    expect(friend("#options_line")).to_contain_text("5 rounds")
    host("#create").click()
    expect(friend("#lobby")).not_to_contain_text("rated")
    expect(host("#create")).to_be_hidden()
    host("#add-easy").dblclick(delay=150)
    expect(host("#lobby .robot")).to_have_count(1)

    host("#leave").click()
    expect(friend.page).to_have_title("Amie’s table · Crazy 8")
    host("#invite").click()
    assert host.wait_in_lobby() != lobby
    expect(host("#options_line")).to_contain_text("5 rounds")


def test_a_first_game_tells_the_goal_and_each_round_while_the_bots_wait(arrive, site):
    me = arrive()
    me.page.goto("/")
    me("#play-bots").click()
    me.wait_at_table()
    expect(me("#hint")).to_contain_text("To win, be first to empty your hand 3 times.")
    expect(me("#ready")).to_have_attribute("name", "do")
    assert me("#now").get_attribute("data-moves") == "0"
    me("#hint-ok").click()
    expect(me("#status.mine")).to_be_visible()

    arrange(site, me, ["6C 6D KS", *RIVALS], rounds=[3] * 4)
    me.card("KS").click()
    expect(me("#toast")).to_contain_text("Follow suit")
    assert touching(me, "#toast", ".bar") == []
    arrange(site, me, ["6C 6D", *RIVALS], rounds=[3] * 4)
    me.command("play", cards="6C 6D")
    expect(me("#hint")).to_contain_text("Your wild card is now any 2.")
    expect(me("#my_wild [data-card='2H']")).to_have_count(1)
    expect(me("#ready")).to_have_attribute("name", "do")
    me("#hints-off").click()
    expect(me("#status.mine")).to_be_visible()
    expect(me("#hint")).to_be_hidden()

    arrange(site, me, ["KC", "9H", "7S", "KD"], rounds=[1] * 4)
    play_to_the_end([me])
    expect(me("#play-again")).to_contain_text("Play again")
    expect(me("#afterwards")).to_have_count(0)


def test_at_a_friends_table_the_lesson_is_for_the_newcomer_alone(arrive, site):
    old_hand, newcomer = arrive("Habituée"), arrive("Novice")
    site.sql(
        "INSERT INTO games_career (user_id, games, wins, rated_games, mu, sigma)"
        " SELECT id, 1, 0, 0, 25, 8 FROM accounts_user WHERE username = 'Habituée'"
    )
    seat_together(old_hand, newcomer, first_round=3)
    expect(newcomer("#hint .moment:visible")).to_have_count(1)
    expect(old_hand(".moment")).to_have_count(0)


def test_a_stray_tap_on_last_card_is_taken_back_but_a_double_tap_is_not(arrive):
    me = arrive("Distraite")
    seat_together(me)
    me("#last").dblclick()
    expect(me("#last")).to_have_attribute("aria-pressed", "true")
    me("#last").click(delay=900)  # it ends too late to be part of that one
    me.page.reload()
    expect(me("#last")).to_have_attribute("aria-pressed", "false")
