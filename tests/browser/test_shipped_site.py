"""The bundled files, with the settings that ship: in every engine, and without what old browsers lack."""

import re
from pathlib import Path

import pytest

from tests.browser import engines
from tests.support.servers import Site, wait_until

LOBBY = {"name": "Mamie", "visibility": "private", "size": 3, "preset": "suit-only", "length": 8}
# The player is in the last round, where aces are wild. The bots have only hearts, and cannot win.
DEAL = """
from tests.support.cast import arrange_table
hands, rounds = ["KH TH 7H 5H"] * 3, [8] * 3
hands[{seat}], rounds[{seat}] = "9C 6C 6D AS", 1
game = Game.objects.get(lobby__slug={slug!r})
stock = "3H 5H 7H 9H TH KH " * 4
print(arrange_table(game, hands, top="5C", stock=stock, rounds=rounds, turn={seat}).revision)
"""
CHOICES = [".suits button[value=H]", "#group-play"]
ANY_MOVE = [*CHOICES, "#last[name=do]", "#hand .raised", "#hand .card[data-play]", "#act[name=do]"]
NEW_CSS = r":has\(|:focus-visible|@container|@layer|color-mix\(|(?<=\d)(?:[dsl]v|cq)(?:[whib]|min|max)\b"

POST = """
const [path, fields] = arguments;
const token = document.cookie.match(/csrftoken=(\\w+)/)[1];
const body = new URLSearchParams({ ...fields, csrfmiddlewaretoken: token });
return fetch(path, { method: "POST", body }).then((response) => response.url);
"""
NOTE_ERRORS = """
document.body.dataset.errors = "";
const note = (error) => (document.body.dataset.errors += error);
addEventListener("error", ({ message }) => message.startsWith("ResizeObserver loop") || note(message));
addEventListener("unhandledrejection", ({ reason }) => note(reason));
addEventListener("securitypolicyviolation", ({ blockedURI }) => note(blockedURI));
"""
FIND_UNCOVERED = """
for (const element of arguments[0].flatMap((selector) => [...document.querySelectorAll(selector)])) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const [x, y] = [Math.round(left + width / 3), Math.round(top + height / 3)];
  if (width && element.contains(document.elementFromPoint(x, y))) return { x, y };
}
return null;
"""
# The log of an arranged game does not explain it, so it cannot be analysed.
NO_STORY = "from games.review.web import result; result.story = lambda request, slug: result.HttpResponse()"


@pytest.fixture(scope="module")
def site():
    with Site(quick=False, prelude=NO_STORY, CRAZY8_RATE_LIMITS="off") as server:
        yield server
        assert "Traceback" not in server.log, server.log


class Player:
    """Plays through any of the drivers in ``engines``, with real clicks."""

    def __init__(self, browser, site):
        self.browser, self.site = browser, site

    def count(self, selector):
        return self.browser.evaluate("return document.querySelectorAll(arguments[0]).length", selector)

    def reads(self, text):
        return text in self.browser.evaluate("return document.body.innerText")

    def click_until(self, selectors, condition, what):
        """Clicks the first of these that shows. The table ignores a hasty click, so it keeps trying."""

        def attempt():
            if not (done := condition()) and (point := self.browser.evaluate(FIND_UNCOVERED, selectors)):
                self.browser.click_at(**point)
            return done

        wait_until(attempt, what)

    def play(self, code):
        card = f"#hand .card[data-card='{code}']"
        self.click_until([*CHOICES, f"{card}[data-play]"], lambda: not self.count(card), f"{code} to go")

    def sit_down(self):
        self.browser.visit(f"{self.site.url}/")
        table = self.browser.evaluate(POST, "/play/new/", LOBBY)
        self.browser.evaluate(POST, f"{table}start/", {"fill_to": 3})
        self.browser.visit(table)
        self.browser.evaluate(NOTE_ERRORS)
        seat = self.browser.evaluate("return document.querySelector('#table').dataset.seat")
        revision = self.site.run(DEAL.format(slug=table.split("/")[-2], seat=seat))
        wait_until(lambda: self.count(f"#now[data-revision='{revision}']"), "the deal")

    def win(self):
        """By a plain card, a pair, a draw, a wild card, and the call of the last card."""
        assert not self.reads("Play again")
        self.play("9C")
        self.play("6C")
        self.click_until(["#act[name=do]"], lambda: self.count("#hand .card") > 1, "a card to be drawn")
        self.play("AS")
        self.click_until(ANY_MOVE, lambda: self.count("#verdict"), "the end of the game")
        wait_until(lambda: self.count("#standings li") == 3 and self.reads("Play again"), "the result")
        assert self.browser.evaluate("return document.body.dataset.errors") == ""


@pytest.mark.parametrize("engine", [engines.webkit, engines.firefox])
def test_a_game_is_played_in(engine, site):
    with engine() as browser:
        player = Player(browser, site)
        player.sit_down()
        player.win()
        assert player.count("#table[data-connected]") == player.count("script[src*='/linked/']") == 1


def in_an_old_browser(person, site, policy_names_the_socket=True):
    """Chromium, with the newer scripting taken away, and the newer CSS misspelt so that it is dropped."""

    def without_new_css(route):
        response = route.fetch()
        route.fulfill(response=response, body=re.sub(NEW_CSS, _misspelt, response.text()))

    policy = person.context.request.get("/").headers["content-security-policy"]
    person.page.add_init_script(f"sessionStorage.policy = {policy if policy_names_the_socket else ''!r}")
    person.page.add_init_script(path=Path(__file__).with_name("old_browser.js"))
    person.page.route("**/*.css", without_new_css)
    return Player(engines.Chromium(person.page), site)


def _misspelt(found):
    return re.sub("[a-z]", "z", found[0], count=1)


def test_a_game_is_played_without_what_ios_15_and_firefox_115_lack(arrive, site):
    player = in_an_old_browser(arrive(), site)
    player.sit_down()
    player.win()
    assert player.count("#table[data-connected]") == 1


def test_a_browser_that_throws_at_the_socket_plays_by_polling(arrive, site):
    player = in_an_old_browser(arrive(), site, policy_names_the_socket=False)
    player.sit_down()
    player.play("9C")
    assert player.count("#table[data-connected]") == 0


def test_the_first_table_takes_few_requests_and_bytes_and_all_from_the_site(arrive, site):
    me, requests = arrive(), []
    me.page.on("request", lambda request: None if "/poll/" in request.url else requests.append(request))
    with me.page.expect_request(lambda request: request.resource_type == "fetch" and ".css" in request.url):
        me.page.goto("/")  # the table's sheet is the last thing that it fetches ahead
    front_page = list(requests)
    me("#play-bots").click()
    me.wait_at_table()

    assert [request.url for request in requests if not request.url.startswith(site.url)] == []
    assert len(requests) <= 15
    assert 20_000 < sum(request.sizes()["responseBodySize"] for request in front_page) < 150_000
    files = {request.url for request in requests if request.resource_type in ("script", "stylesheet")}
    assert files <= {request.url for request in front_page}
