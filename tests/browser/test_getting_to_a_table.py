"""The way to a table, for someone who taps twice, goes Back and has a poor line."""

import os

import pytest
from playwright.sync_api import expect

from tests.browser.person import PHONE, Person
from tests.conftest import require
from tests.support.servers import CHROMIUM_NAMES, QUIET_CHROMIUM


@pytest.fixture
def with_back_forward_cache(chromium, site):
    """Playwright turns that cache off, and people's browsers have it on."""
    browser = chromium.browser_type.launch(
        executable_path=os.environ.get("CHROMIUM") or require(*CHROMIUM_NAMES),
        args=QUIET_CHROMIUM,
        ignore_default_args=["--disable-back-forward-cache"],
    )
    yield Person(browser.new_context(base_url=site.url, viewport=PHONE, reduced_motion="reduce"))
    browser.close()


def test_play_against_bots_then_back_and_again(with_back_forward_cache, site):
    me = with_back_forward_cache
    me.page.goto("/")
    ticket = me("[name=ticket]").input_value()
    me("#play-bots").click()
    me.wait_at_table()
    first = me.slug

    me.page.evaluate("history.back()")
    expect(me("[name=ticket]")).not_to_have_value(ticket)
    expect(me(f"#resume-{first}")).to_be_visible()
    me("#play-bots").click()
    me.wait_at_table()

    assert me.slug != first
    assert me.slug in me.page.evaluate("localStorage.shares")  # so this deal can be checked too
    players = (
        "SELECT DISTINCT user_id FROM games_seat JOIN games_lobby l ON l.id = game_id WHERE slug IN (%s, %s)"
    )
    assert len(site.sql(f"{players} AND bot = ''", first, me.slug)) == 1


def test_a_double_tap_on_a_slow_line_takes_one_seat_and_one_on_remove_removes_one(arrive):
    host, denise, other = arrive("Hôtesse"), arrive(), arrive("Voisin")
    url = host.open_lobby("private", size=4)
    denise.page.goto(url)
    denise.page.fill("[name=name]", "Denise")
    line = denise.context.new_cdp_session(denise.page)
    slow = {"offline": False, "latency": 400, "downloadThroughput": -1, "uploadThroughput": -1}
    line.send("Network.emulateNetworkConditions", slow)
    with denise.page.expect_request("**/join/"):
        denise("#join").evaluate("button => { button.click(); setTimeout(() => button.click(), 200); }")
    denise.wait_in_lobby()
    other.post(f"/table/{host.slug}/join/")
    expect(host(".member strong")).to_have_text(["Hôtesse", "Denise", "Voisin"])

    button = host("[id^=remove-]").first
    button.evaluate("button => button.scrollIntoView({ block: 'center' })")
    box = button.bounding_box()
    tap = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    host.page.mouse.click(*tap)
    expect(host("[id^=readmit-]")).to_be_visible()
    assert host.page.evaluate("([x, y]) => document.elementFromPoint(x, y).className", list(tap)) == "free"
    expect(denise("#notices")).to_contain_text("The host removed you")
    host("[id^=readmit-]").click()
    denise.wait_in_lobby()
    expect(denise(".notice")).to_have_count(0)


def test_a_bad_gateway_at_the_start_stops_nothing(arrive):
    host = arrive("Passerelle")
    host.expected_errors += ["502"]
    for path in ("contribute", "start"):
        host.page.route(f"**/{path}/", lambda route: route.fulfill(status=502, body="Bad Gateway"), times=1)
    host.open_lobby("private")  # which waits until the browser's share of the shuffle has arrived
    with host.page.expect_response("**/start/"):
        host("#start").click()
    expect(host("#toast")).to_contain_text("did not go through")
    host("#start:not(.htmx-request)").click()
    host.wait_at_table()


def test_a_preset_undoes_no_house_rule_and_the_others_see_a_change(arrive):
    host, friend = arrive("Réglages"), arrive("Témoin")
    friend.page.goto(host.open_lobby("private", first_round=2))
    friend("#join").click()
    friend.wait_in_lobby()
    host("#change-options").click()
    host.page.select_option("[name=jack_ends_turn]", "True")
    host.page.check("[name=preset][value=suit-only]")
    host.page.check("[name=length][value='5']")
    expect(host("[name=jack_ends_turn]")).to_have_value("True")
    expect(host("[name=length]:checked")).to_have_count(1)
    host("#create").click()
    expect(friend("#options_line")).to_contain_text("House rules · 5 rounds")
    expect(friend("#heading")).to_contain_text("The host has changed")
