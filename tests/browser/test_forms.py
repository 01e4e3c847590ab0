"""A button shows that it is working."""

import pytest
from playwright.sync_api import expect

BUSY = "button[aria-busy=true]"
# A 204 leaves the page in place, as it is while an answer is awaited.
NO_ANSWER = {"status": 204}


def test_the_button_that_sent_a_form_is_busy_until_its_request_fails(arrive):
    me = arrive()
    me.page.goto("/")
    held = []
    me.page.route("**/play/bots/", lambda route: held.append(route))
    button = me("#play-bots")
    size = button.bounding_box()
    with me.page.expect_request("**/play/bots/") as sent:
        button.click()
    assert sent.value.post_data_json["length"] == "3"
    expect(me(BUSY)).to_have_id("play-bots")
    expect(button).to_be_enabled()
    assert button.evaluate("(button) => getComputedStyle(button, '::after').content") == '""'
    assert (button.evaluate("(button) => button.offsetHeight")) == pytest.approx(size["height"], abs=1)

    held[0].fulfill(**NO_ANSWER)
    expect(me("#toast")).to_be_visible()
    expect(me(BUSY)).to_have_count(0)


def test_enter_in_a_field_marks_the_button_but_an_incomplete_form_does_not(arrive):
    me = arrive()
    me.page.goto("/accounts/login/")
    me.page.route("**/accounts/login/", lambda route: route.fulfill(**NO_ANSWER))
    me("[name=login]").fill("Personne")
    me.page.keyboard.press("Enter")
    expect(me(BUSY)).to_have_count(0)
    me("[name=password]").fill("secret")
    me.page.keyboard.press("Enter")
    expect(me(BUSY)).to_have_text("Log in")
    me.page.evaluate(
        "dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))"
    )  # as Back does
    expect(me(BUSY)).to_have_count(0)


def test_a_download_does_not_leave_its_button_busy(arrive):
    me = arrive("Archiviste")
    me.page.goto("/accounts/")
    with me.page.expect_download():
        me.page.get_by_role("button", name="Download my data").click()
    expect(me(BUSY)).to_have_count(0)


def test_an_htmx_button_is_busy_until_its_request_ends_even_in_failure(arrive):
    me, held = arrive("Impatiente"), []
    me.expected_errors = ["net::ERR", "htmx:"]
    me.open_lobby("private")
    me.page.route("**/leave/", lambda route: held.append(route))
    me("#leave").click()
    expect(me(BUSY)).to_have_id("leave")
    held[0].abort()
    expect(me(BUSY)).to_have_count(0)
