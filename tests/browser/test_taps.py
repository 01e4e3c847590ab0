"""Taps do what was meant, on an iPhone with 400 ms of delay. See iphone.js. The tests share one table."""

import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.browser.conftest import arrivals
from tests.browser.person import DESKTOP, PHONE, arrange, seat_together
from tests.browser.sight import covered
from tests.support.servers import Site

OTHERS = ["KH KS 9S", "QS TS 7S"]
SETTINGS = {"TIME_TO_SEE": settings.TIME_TO_SEE, "HAND_OVER_AFTER": settings.NUDGE_AFTER + 0.2}


class Party:
    """The host on an iPhone, and the two others in playing order."""

    def __init__(self, site, me, *others):
        self.site, self.me, self.others = site, me, others

    def sit(self):
        seat_together(self.me, *self.others, preset="suit-only")
        self.left, self.right = sorted(self.others, key=lambda one: (seat(one) - seat(self.me)) % 3)

    def deal(self, mine, *others, **options):
        arrange(self.site, self.me, [mine, *(others or OTHERS)], **options)
        for other in self.others:
            expect(other("#now")).to_have_attribute("data-token", self.me("#now").get_attribute("data-token"))

    def time_passes(self, milliseconds=2000):
        self.me.page.evaluate(f"phone.now += {milliseconds}")

    def tap(self, selector):
        """Tap what I have had time to see."""
        expect(self.me(selector)).to_be_visible()
        self.time_passes()
        self.me(selector).tap(position={"x": 14, "y": 16})

    def press(self, selector):
        self.me(selector).focus()
        self.time_passes()
        self.me.page.keyboard.press("Enter")

    @contextmanager
    def no_answers(self):
        self.me.page.evaluate("phone.held = []")
        yield
        self.me.page.evaluate("phone.release()")

    def sent(self):
        """The commands that my page has sent since this was last asked."""
        return self.me.page.evaluate("phone.sent.splice(0)")


def seat(person):
    return int(person("#table").get_attribute("data-seat"))


@pytest.fixture(scope="module")
def seated(chromium):
    with Site(settings=SETTINGS, CRAZY8_RATE_LIMITS="off") as site, arrivals(chromium, site) as arrive:
        me = arrive("Moi", has_touch=True)
        me.context.add_init_script(path=Path(__file__).with_name("iphone.js"))
        party = Party(site, me, arrive("Léa"), arrive("Tom"))
        party.sit()
        yield party
        assert "Traceback" not in site.log, site.log


@pytest.fixture
def party(seated):
    seated.me.page.set_viewport_size(PHONE)
    if any(person("#panel:not([hidden])").count() for person in (seated.me, *seated.others)):
        seated.sit()
    else:
        seated.me.page.reload()
        seated.me.wait_at_table()
    return seated


def test_a_call_that_was_shown_is_never_lost(party):
    me, shown = party.me, party.me("#last[aria-pressed=true]")

    party.deal("9C KD")
    with party.no_answers():
        party.tap("[id='9C']")
        party.tap("#last")
        expect(shown).to_be_visible()
    expect(me("#last.called")).to_be_visible()
    assert party.sent() == ["play", "announce"]

    party.deal("KD", turn=1)
    party.left.command("pause")
    party.tap("#last[aria-pressed]")
    expect(shown).to_be_visible()
    party.left.command("resume")
    expect(me("#last.called")).to_be_visible()
    assert party.sent() == ["announce"]

    party.deal("9C KD")
    party.tap("#last")
    me("#last").tap()  # a double tap
    party.tap("#KD")
    expect(me("#toast")).to_contain_text("Follow suit")
    me.page.evaluate("phone.isDead = true")
    party.tap("[id='9C']")
    expect(me("#toast")).to_contain_text("No answer from the table")
    expect(me("#hand .sent")).to_have_count(0)
    expect(shown).to_be_visible()
    me.page.evaluate("phone.isDead = false")
    party.tap("[id='9C']")
    expect(me("#last.called")).to_be_visible()
    assert party.sent() == ["play"] * 3


@pytest.mark.parametrize("how", ["#act", "#stock", "d"])
def test_a_second_tap_on_draw_does_not_pass(party, how):
    me = party.me

    def draw():
        return me.page.keyboard.press(how) if how == "d" else me(how).tap()

    party.deal("9C KD")
    party.time_passes()
    with party.no_answers():
        draw()
        draw()
    expect(me("#act")).to_have_text("Pass")
    party.time_passes(400)
    draw()
    assert party.sent() == ["draw"]

    party.tap("#act")
    expect(me("#feed li").first).to_have_text("You drew and passed.")
    expect(me("#feed")).not_to_contain_text("You drew.")


def test_a_tap_does_nothing_to_what_has_only_just_come_under_it(party):
    me = party.me
    party.deal("9C 7C 6C 6D")
    me("[id='9C']").tap()
    party.tap("[id='6C']")
    me("[id='6C']").tap(position={"x": 14, "y": 16})  # a double tap would play the whole group unseen
    party.left.command("end")
    me("#agree").tap()
    assert party.sent() == []
    party.tap("#play-on")
    expect(party.left("#feed li").first).to_have_text("Moi wants to keep playing, so the game goes on.")


def test_a_slow_double_tap_goes_through_no_picker_and_no_closing_menu(party):
    me = party.me
    party.deal("6C 6D KD")
    party.tap("[id='6C']")
    party.time_passes(400)
    me("[id='6C']").tap(position={"x": 14, "y": 16})
    party.tap("#group-picker [data-cancel]")
    party.tap(".bar [data-sheet=menu]")
    party.tap("#menu .icon-button[data-close]")
    me("#act").tap()
    assert party.sent() == []


def test_a_held_enter_only_draws_and_a_call_outlives_a_reload(party):
    me = party.me
    party.deal("9C KD")
    me("#act").focus()
    party.time_passes()
    me.page.keyboard.down("Enter")
    expect(me("#act")).to_have_text("Pass")
    party.time_passes()
    me.page.keyboard.down("Enter")
    me.page.keyboard.up("Enter")
    assert party.sent() == ["draw"]

    party.deal("9C KD")
    party.tap("#last")
    me.page.reload()
    me.wait_at_table()
    party.tap("[id='9C']")
    expect(me("#last.called")).to_be_visible()


def test_i_see_my_own_message(party):
    party.tap("#chat-button")
    party.me("#chat-form input[name=text]").fill("Allô la table")
    party.me.page.keyboard.press("Enter")
    expect(party.me("#messages").get_by_text("Allô la table")).to_be_visible()
    party.sit()  # the other tests expect an empty chat


def test_a_card_leaves_before_the_answer_and_comes_back_if_refused(party):
    me = party.me
    party.deal("9C 7C KD")
    me.page.emulate_media(reduced_motion="no-preference")
    with party.no_answers():
        party.left.command("pause")
        party.tap("[id='9C']")
        assert me("#hand .sent").count() == me(".flying[data-card='9C']").count() == 1
    expect(me("#toast")).to_have_text("The game is paused.")
    expect(me("#hand .sent, .flying")).to_have_count(0)
    party.tap("#resume")
    party.tap("[id='9C'][data-play]")
    expect(me("#pile .card")).to_have_attribute("data-card", "9C")
    expect(me(".flying")).to_have_count(0)
    me.page.emulate_media(reduced_motion="reduce")


def test_a_phone_that_has_just_woken_plays_its_tap_or_says_why_not(party):
    me = party.me
    party.deal("9C 7C KD")
    with party.no_answers():
        arrange(party.site, me, ["9C 7C KD", *OTHERS], turn=1, wait=False)
        party.tap("[id='9C']")
    expect(me("#toast")).to_have_text("That came too late, and was not played.")

    party.deal("9C 7C KD")
    party.time_passes(-60_000)  # as if a minute's sleep had not counted
    me("[id='9C']").dispatch_event("click")
    expect(me("#pile .card")).to_have_attribute("data-card", "9C")


def test_the_natural_play_is_proposed_with_the_penalty_that_it_leaves(party):
    me = party.me
    party.deal("JC JH 9S", "KH KS 9H", "JC TS 7S", turn=2)
    party.right.command("play", cards="JC")
    party.tap("#JC[data-play]")
    assert me.cards_in("#group-order") == ["JC"]
    expect(me("#group-penalty")).to_contain_text("+10")
    party.tap("#group-cards [data-card=JH]")
    expect(me("#group-penalty")).to_be_hidden()
    for _put_back_and_picked_again in range(2):
        party.tap("#group-cards [data-card=JC]")
    assert me.cards_in("#group-order") == ["JH", "JC"]
    expect(me("#group-penalty")).to_contain_text("+5")
    party.tap("#group-cards [data-card=JH]")
    party.tap("#group-play")
    expect(party.left("#act")).to_have_text("Draw 10")


def test_a_picker_follows_a_draw_and_a_wild_card_may_ask_for_nothing(party):
    me = party.me
    party.deal("6C 6D 8S KD", stock="6H 3D")
    party.tap("[id='6C']")
    party.tap("#act")
    expect(me("#group-order .chip")).to_have_count(3)

    party.deal("6C 8S KD", stock="KH 3D")
    party.tap("[id='8S']")
    party.tap("#act")
    expect(me(".suits [value=H] small")).to_have_text("1 in hand")
    party.tap("#suit-picker .link")
    expect(party.left("#force:not(.asked)")).to_contain_text("Spades")


def test_a_refusal_remembers_my_wild_card(party):
    party.deal("KC 8S 6S", "8C 7C 5D", "6C 9S KS", turn=1)
    party.left.command("play", cards="8C", suit="H")
    expect(party.right("#status.mine")).to_be_visible()
    party.right.command("draw")
    party.tap("#hand.on-turn #KC")
    expect(party.me("#toast")).to_have_text("Hearts were requested: play a heart or your wild card, or draw.")


def test_a_proposal_to_end_hides_nothing_and_the_focus_outlives_each_button(party):
    me = party.me

    def focus_outlives(button):
        party.press(button)
        expect(me(button)).to_be_hidden()
        expect(me("#hand-room")).to_be_focused()

    party.deal("8S 9C KD", "KH", "QS TS 7S")
    party.tap("[id='8S']")
    party.left.command("end")
    expect(me("#agree")).to_be_visible()
    assert covered(me, "#pile, #feed li:first-child, .suits button, #panel button, [value=catch]") == []
    party.tap("#suit-picker [data-cancel]")
    focus_outlives("[value=catch]")

    party.left.command("pause")
    me.command("leave")
    expect(me("#panel button")).to_have_count(4)
    assert covered(me, "#pile, #panel button") == []
    for button in ("#come-back", "#resume", "#agree", "#play-on"):
        focus_outlives(button)
    party.deal("9C KD")
    me.page.evaluate("localStorage.clear()")
    me.page.reload()
    me.wait_at_table()
    focus_outlives("#hints-off")
    me("[name=hints]").evaluate("(box) => box.click()")


def test_a_nudge_comes_first_and_only_the_host_brings_in_a_bot(party):
    me, left, right = party.me, party.left, party.right
    party.deal("9C KD", turn=1, waited=settings.NUDGE_AFTER)
    expect(right("#nudge")).to_be_visible()
    expect(me("#hand_over")).to_have_count(0)
    party.tap("#nudge")
    expect(left("#feed li").first).to_have_text("Everyone is waiting for you!")
    expect(me("#hand_over")).to_be_visible()
    assert covered(me, "#pile, #feed li:first-child") == []
    expect(right("#offers button")).to_have_count(0)
    party.tap("#hand_over")
    expect(left("#come-back")).to_be_visible()
    left.command("come_back")
    expect(left("#panel")).to_be_hidden()


def test_keys_rest_behind_a_sheet_and_escape_leaves_the_docked_chat(party):
    me, press = party.me, party.me.page.keyboard.press
    party.deal("9C KD")
    party.tap(".bar [data-sheet=rules]")
    for key in ("d", "l", "ArrowUp"):
        press(key)
    expect(me("#rules [data-close]")).to_be_focused()
    expect(me("#last")).to_have_attribute("aria-pressed", "false")
    press("Escape")

    me.page.set_viewport_size(DESKTOP)
    expect(me("#chat")).to_be_hidden()  # while it is empty
    press("t")
    expect(me("#chat-form input")).to_be_focused()
    press("Escape")
    expect(me("#hand-room")).to_be_focused()
    expect(me("#chat")).to_be_visible()
    assert party.sent() == []


def test_two_tabs_keep_each_others_preferences_and_a_new_avatar_shows_at_the_table(party):
    me, other_tab = party.me, party.me.context.new_page()
    other_tab.goto("/accounts/")
    for choice in ("[name=four_colours]", "[name=avatar][value=tuque]"):
        with other_tab.expect_response("**/preferences/"):
            other_tab.check(choice)
    expect(party.left(f"#who-{seat(me)} use")).to_have_attribute("href", re.compile("#tuque$"))
    with me.page.expect_response("**/preferences/"):
        me("#mute").tap()
    other_tab.reload()
    assert other_tab.locator("#preferences :checked[name]").evaluate_all(
        "all => all.map((box) => box.name)"
    ) == [
        "avatar",
        "four_colours",
        "hints",
    ]
    other_tab.close()


def test_the_wake_lock_is_asked_for_inside_a_tap_and_no_field_zooms(party):
    me = party.me
    assert me.page.evaluate("phone.wakeLocks") == 0
    party.tap(".bar [data-sheet=menu]")
    party.tap("#menu .icon-button[data-close]")
    assert me.page.evaluate("phone.wakeLocks") == 1
    sizes = me("select, input:not([type])").evaluate_all(
        "all => all.map((field) => parseFloat(getComputedStyle(field).fontSize))"
    )
    assert min(sizes) >= 16


def test_ending_at_once_is_confirmed_and_an_open_chat_leaves_the_result_in_sight(party):
    me, questions = party.me, []
    party.deal("9C KD")
    for other in party.others:
        other.command("leave")
    expect(me("#end")).to_have_text("End the game")
    me.page.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    party.tap(".bar [data-sheet=menu]")
    party.tap("#end")
    assert (questions, party.sent()) == (["End this game with the standings as they are?"], [])

    party.tap("#chat-button")
    me.command("end")
    expect(me("#verdict")).to_be_visible()
    for size in (PHONE, {"width": 640, "height": 360}, DESKTOP):
        me.page.set_viewport_size(size)
        assert covered(me, "#verdict, #standings li, #chat-form") == [], size
