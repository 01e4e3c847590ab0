"""Accessibility in both themes, and what a first load costs."""

from pprint import pformat

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.person import DESKTOP, arrange, log_in_as_staff, play_to_the_end, seat_together
from tests.support.servers import Site

WCAG = ("wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa")
OPEN_PAGES = ["/", "/rules/", "/privacy/", "/leaderboard/", "/join/", "/play/new/", "/nowhere/"]
OPEN_PAGES += [f"/accounts/{page}/" for page in ("login", "signup", "password/reset")]
OWN_PAGES = ["/", "/games/", "/accounts/", "/players/Axelle/", "/players/Axel/", "/players/Axel/report/"]
OWN_PAGES += [f"/accounts/{page}/" for page in ("password/change", "email", "delete", "logout")]


class Inspector:
    def __init__(self, rules=(*WCAG, "best-practice")):
        self.axe, self.violations = Axe(), []
        self.options = {"runOnly": list(rules), "resultTypes": ["violations"]}

    def __call__(self, person, path=None):
        if path:
            person.page.goto(path)
        for scheme in ("light", "dark"):
            person.page.emulate_media(color_scheme=scheme)
            person.page.evaluate("document.getAnimations().forEach((fade) => fade.finish())")
            for violation in self.axe.run(person.page, options=self.options).response["violations"]:
                nodes = [(node["target"], node["failureSummary"]) for node in violation["nodes"][:2]]
                self.violations.append((person.page.url, scheme, violation["id"], nodes))
        if person.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            self.violations.append((person.page.url, "scrolls sideways"))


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
    expect(me("#fairness")).to_be_visible()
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


def test_the_tables_first_load_is_small_and_all_from_the_site(arrive):
    with Site(quick=False) as site:  # the settings that ship, which hash and compress the static files
        me = arrive(at=site)
        me.page.goto("/")
        me("#play-bots").click()
        me.wait_at_table()
        newcomer = arrive(at=site, storage_state=me.context.storage_state())
        requests = []
        newcomer.page.on("request", lambda request: requests.append(request))
        newcomer.page.goto(me.page.url)
        newcomer.wait_at_table()
        assert [request.url for request in requests if not request.url.startswith((site.url, "data:"))] == []
        total = sum(r.sizes()["responseBodySize"] for r in requests if "/poll/" not in r.url)
        print(f"First load: {total} bytes")
        assert 20_000 < total < 150_000
