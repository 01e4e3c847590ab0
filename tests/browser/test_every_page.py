"""Accessibility in both themes, and the fit of every page on a phone."""

from pprint import pformat

import pytest
from playwright.sync_api import expect

from tests.browser.inspector import WCAG, Inspector
from tests.browser.person import DESKTOP, arrange, log_in_as_staff, play_to_the_end, seat_together
from tests.browser.sight import settle

OPEN_PAGES = ["/", "/daily/", "/rules/", "/privacy/", "/leaderboard/", "/join/", "/play/new/", "/nowhere/"]
OPEN_PAGES += ["/play/"]
OPEN_PAGES += [f"/accounts/{page}/" for page in ("login", "signup", "password/reset")]
OWN_PAGES = ["/", "/games/", "/accounts/", "/players/Axelle/", "/players/Axel/", "/players/Axel/report/"]
OWN_PAGES += [f"/accounts/{page}/" for page in ("password/change", "email", "delete", "logout")]


def test_axe_finds_nothing_on_the_open_pages(arrive):
    inspect, visitor = Inspector(), arrive(locale="fr-CA")
    visitor.expected_errors.append("404")
    for path in OPEN_PAGES:
        inspect(visitor, path)
    visitor.page.goto("/accounts/signup/")
    visitor.page.fill("[name=username]", "<>")
    visitor.page.fill("[name=password1]", "x")
    visitor.page.click("main button[type=submit]")
    expect(visitor(".errorlist").first).to_be_visible()
    inspect(visitor)
    assert not inspect.violations, pformat(inspect.violations, width=200)


def test_axe_finds_nothing_from_the_lobby_to_the_review(arrive, site):
    inspect = Inspector()
    me, friend = arrive("Axelle", locale="fr-CA"), arrive("Axel", DESKTOP)
    seat_together(me, friend, first_round=1)
    table = me.page.url
    play_to_the_end([me, friend])
    expect(me("#play-again")).to_be_visible()
    inspect(me)
    me.page.goto(f"{table}review/?move=1")
    expect(me("#coach")).to_be_visible()
    inspect(me)
    for path in [f"{table}log/", *OWN_PAGES]:
        inspect(me, path)

    inspect(friend, me.open_lobby("public"))
    inspect(me)
    seat_together(me, friend, preset="suit-only")
    friend("#chat-button").click()
    friend("[name=phrase]").first.click()
    arrange(site, me, ["8H 6C 6D KS JC", "9H 9S", "QS TS"])
    inspect(me)
    inspect(friend)
    for opener in (
        "[id='8H']",
        "[id='6C']",
        "#chat-button",
        ".bar [data-sheet=rules]",
        ".bar [data-sheet=menu]",
    ):
        me(opener).click()
        inspect(me)
    me("[data-sheet=keys]").click()
    inspect(me)
    assert not inspect.violations, pformat(inspect.violations, width=200)


def test_axe_finds_nothing_in_the_admin(arrive, site):
    inspect, moderator = Inspector(WCAG), log_in_as_staff(site, arrive(size=DESKTOP), "Margot")
    inspect(moderator)
    moderator(".overview").get_by_role("link", name="Margot").click()
    inspect(moderator)
    inspect(moderator, "/admin/accounts/user/")
    assert not inspect.violations, pformat(inspect.violations, width=200)


# An iPhone's screen, and how much of each edge its notch, corners and home bar take.
NOTCHED = [
    ({"width": 390, "height": 844}, {"top": 47, "right": 0, "bottom": 34, "left": 0}),
    ({"width": 844, "height": 390}, {"top": 0, "right": 47, "bottom": 21, "left": 47}),
]
SMALL_FIELDS = """() => [...document.querySelectorAll("input, select, textarea")]
  .filter((field) => !["hidden", "checkbox", "radio", "range"].includes(field.type))
  .filter((field) => parseFloat(getComputedStyle(field).fontSize) < 16)
  .map((field) => field.outerHTML)"""
UNDER_THE_NOTCH = """(inset) =>
  [...document.querySelectorAll("a:not(.skip), button, input, select, h1, h2, p, label")]
  .filter((element) => {
    const { top, right, bottom, left, width } = element.getBoundingClientRect();
    const page = document.documentElement.getBoundingClientRect();
    const gaps = { top: top - page.top, right: page.right - right, bottom: page.bottom - bottom, left };
    const isShown = width > 1 && element.checkVisibility();
    return isShown && Object.keys(gaps).some((edge) => gaps[edge] < inset[edge] - 0.5);
  })
  .map((element) => element.outerHTML)"""


def test_no_field_makes_ios_zoom_and_nothing_runs_under_the_notch(arrive):
    visitor, me, friend = arrive(locale="fr-CA"), arrive("Encoche"), arrive("Coin")
    visitor.expected_errors.append("404")
    seat_together(me, friend, first_round=1)
    table = me.page.url
    play_to_the_end([me, friend])
    lobby = me.open_lobby("private")
    own_pages = [path.replace("Axelle", "Encoche").replace("Axel", "Coin") for path in OWN_PAGES]
    own_pages += [lobby, f"{table}log/", f"{table}review/"]
    faults = []
    for person, paths in ((visitor, [*OPEN_PAGES, lobby]), (me, own_pages)):
        devtools = person.context.new_cdp_session(person.page)
        for path in paths:
            person.page.goto(path)
            faults += [(path, field) for field in person.page.evaluate(SMALL_FIELDS)]
            for size, insets in NOTCHED:
                person.page.set_viewport_size(size)
                devtools.send("Emulation.setSafeAreaInsetsOverride", {"insets": insets})
                faults += [(path, size, part) for part in person.page.evaluate(UNDER_THE_NOTCH, insets)]
    assert not faults, pformat(faults, width=200)


@pytest.mark.parametrize("width", [320, 360])
def test_the_header_shows_a_whole_name_in_french(arrive, width):
    me = arrive(f"Grand-maman Lise {width}", {"width": width, "height": 640}, locale="fr-CA")
    me.page.goto("/")
    assert me(".site-header .me").evaluate("(name) => name.scrollWidth <= name.clientWidth")
    assert me.page.evaluate("document.documentElement.scrollWidth") == width


SMALL_SCREENS = [{"width": width, "height": height} for width, height in ((360, 640), (640, 360), (640, 280))]
# Any page may scroll downwards, but for a table, which is fixed to the screen.
OFF_THE_SCREEN = """() =>
  [...document.querySelectorAll("a:not(.skip), button, input, select, summary, th, td")]
  .filter((element) => {
    const { right, bottom, left, width } = element.getBoundingClientRect();
    const isCutBelow = element.closest(".bar, .own-side") && bottom > innerHeight + 0.5;
    if (element.closest(".scrolls table:not(.full-standings)")) return false;
    return width > 1 && element.checkVisibility() && (left < -0.5 || right > innerWidth + 0.5 || isCutBelow);
  })
  .map((element) => element.outerHTML.slice(0, 120))"""


def test_no_control_is_off_a_small_screen_in_french(arrive, site):
    me, friend = arrive("Marie-Philomène Tremblay", locale="fr-CA"), arrive("Jean-François Desrosiers")
    form = {
        "title": "Le grand tournoi de la cinquième année",
        "timer": 60,
        "preset": "suit-or-rank",
        "length": 1,
    }
    event = me.post("/events/new/", heats=8, minutes=5, **form)
    for person in (me, friend):
        person.post(event)
    me.post(f"{event}control/", do="start")
    for person in (me, friend):
        person.page.goto(event)
        person.wait_at_table()
    heat = me.page.url
    play_to_the_end([me, friend])
    me.post(f"{event}control/", do="end")
    group = me.post("/groups/new/", group_name="La grande famille Tremblay-Desrosiers")
    lobby = me.post("/play/new/", visibility="private", size=6, **form)
    tables = [me.post("/daily/"), me.post(f"{heat}retry/", move=0), me.post("/play/bots/")]
    paths = [*OPEN_PAGES[:-2], "/play/", *(path for path in OWN_PAGES if "Axel" not in path), *tables, lobby]
    paths += [event + part for part in ("", "standings/", "players/")] + [
        heat,
        f"{heat}review/",
        f"{heat}log/",
    ]
    paths += [group, *(f"/groups/{group.split('/')[2]}/{part}/" for part in ("history", "members"))]
    faults, me.expected_errors = [], ["404"]
    for path in paths:
        assert me.page.goto(path).ok or path == "/nowhere/", path
        for size in SMALL_SCREENS:
            me.page.set_viewport_size(size)
            settle(me)  # a hand is laid out again in the next frame
            faults += [(path, size, part) for part in me.page.evaluate(OFF_THE_SCREEN)]
    assert not faults, pformat(faults, width=200)
