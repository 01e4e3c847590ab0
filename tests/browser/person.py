"""Someone in a real browser, who knows only what the page shows."""

import json
import re
import time

from playwright.sync_api import expect

from tests.support.visitor import PASSWORD

HOME_NETWORK = "family.test"  # leads to loopback, but browsers treat it as any plain HTTP site
PHONE = {"width": 360, "height": 640}
LANDSCAPE = {"width": 640, "height": 360}
DESKTOP = {"width": 1280, "height": 800}

_GLANCE = """() => {
  const has = (selector) => Boolean(document.querySelector(selector));
  return {
    over: has("#verdict"),
    due: has("#last[name=do]"),
    fits: has("#hand [data-play]"),
    act: has("#act[name=do]"),
    cards: document.querySelectorAll("#hand .card").length,
    revision: document.querySelector("#now").dataset.revision,
  };
}"""


class Person:
    def __init__(self, context):
        self.context = context
        context.set_default_timeout(30_000)
        self.page = context.new_page()
        self.errors, self.expected_errors = [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note)

    def _note(self, message):
        if message.type == "error" and not any(text in message.text for text in self.expected_errors):
            self.errors.append(f"{message.text} at {message.location}")

    def __call__(self, selector):
        return self.page.locator(selector)

    def post(self, path, **form):
        """For set-up, where loading each page would only cost time. Returns where it leads."""
        request = self.context.request
        if not self.context.cookies():
            request.get("/accounts/login/")
        [token] = [cookie["value"] for cookie in self.context.cookies() if cookie["name"] == "csrftoken"]
        response = request.post(path, form={**form, "csrfmiddlewaretoken": token}, max_redirects=0)
        assert response.status == 302, response.text()
        return response.headers["location"]

    def sign_up(self, name):
        self.page.goto("/accounts/signup/")
        self.page.fill("[name=username]", name)
        self.page.fill("[name=password1]", PASSWORD)
        self.page.click("main button[type=submit]")
        expect(self(".site-header .me")).to_have_text(name)
        return self

    def open_lobby(self, visibility="public", size=3, first_round=None, preset="suit-or-rank"):
        self.page.goto("/play/new/")
        self.page.check(f"[name=visibility][value={visibility}]")
        self.page.check(f"[name=preset][value={preset}]")
        self.page.select_option("[name=size]", str(size))
        if visibility == "public":
            self.page.select_option("[name=timer]", "60")
        if first_round:
            self.page.click("#house-rules summary")
            self.page.check(f"[name=length][value='{first_round}']")
        self.page.click("#create")
        return self.wait_in_lobby()

    def wait_in_lobby(self):
        expect(self("#lobby:not([data-contribute]) #leave")).to_be_visible()
        return self.page.url

    def wait_at_table(self):
        expect(self("#table[data-connected]")).to_be_visible()

    @property
    def slug(self):
        return re.search(r"/table/([^/]+)/", self.page.url)[1]

    @property
    def hand(self):
        return self("#hand .card").evaluate_all("cards => cards.map((card) => card.dataset.card)")

    def card(self, code):
        return self(f"#hand [id='{code}']")

    def cards_in(self, selector):
        return self(f"{selector} [data-card]").evaluate_all("all => all.map((card) => card.dataset.card)")

    def command(self, do, **fields):
        """Send a command without tapping anything, for someone whose taps are not under test."""
        token = self("#now").get_attribute("data-token")
        [csrf] = [cookie["value"] for cookie in self.context.cookies() if cookie["name"] == "csrftoken"]
        form = {"do": do, "token": token, "csrfmiddlewaretoken": csrf, **fields}
        response = self.context.request.post(f"/table/{self.slug}/command/", form=form)
        assert response.ok, response.text()

    def act(self, how):
        """Make a move if there is one to make. Returns whether the game goes on."""
        self.page.wait_for_load_state()  # a table shows before its scripts have run
        seen = self.page.evaluate(_GLANCE)
        if not seen["over"] and (seen["due"] or seen["fits"] or seen["act"]):
            how(self, seen)
            expect(self("#now")).not_to_have_attribute("data-revision", seen["revision"])
        return not seen["over"]


def by_clicking(person, seen):
    if seen["due"] or not seen["fits"]:
        return person("#last" if seen["due"] else "#act").click()
    card = person("#hand [data-play]").first
    if seen["cards"] > 1:
        person("#last").click()
    card.click(position={"x": 10, "y": 14})
    if person("#suit-picker").is_visible():
        person(".suits button:focus").click()
    elif person("#group-picker").is_visible():
        person("#group-play").click()
    elif person("#hand .raised").count():
        card.click(position={"x": 10, "y": 14})
    return None


def by_keyboard(person, seen):
    press = person.page.keyboard.press
    if seen["due"] or not seen["fits"]:
        return press("l" if seen["due"] else "d")
    if seen["cards"] > 1:
        press("l")
    press("ArrowUp")
    press("Enter")
    if person(".picker:not([hidden])").count():
        press("Enter")
    return None


# Presses the same buttons from inside the page, in a fifth of the time that real clicks take.
_PLAY_BY_ITSELF = """() => {
  const $ = (selector) => document.querySelector(selector);
  const table = $("#table").dataset.live;
  window.hasFinished = false;
  const timer = setInterval(() => {
    if ($("#table")?.dataset.live !== table || $("#verdict")) {
      clearInterval(timer);
      window.hasFinished = true;
    } else if (!$("#table .sent")) {
      const picked = ["#suit-picker:not([hidden]) .suits button", "#group-picker:not([hidden]) #group-play"];
      const buttons = [...picked, "#last[name=do]", "#hand [data-play]", "#act[name=do]"];
      buttons.map($).find(Boolean)?.click();
    }
  }, 30);
}"""


def play_to_the_end(people, how=None):
    if not how:
        for person in people:
            person.page.wait_for_load_state()
            person.page.evaluate(_PLAY_BY_ITSELF)
        for person in people:
            person.page.wait_for_function("() => window.hasFinished", polling=100, timeout=300_000)
        return
    deadline = time.monotonic() + 300
    while any([person.act(how) for person in people]):  # noqa: C419 - everyone gets a go
        assert time.monotonic() < deadline, "the game did not end"


def arrange(
    site,
    person,
    hands,
    top="5C",
    stock="3D 3D 3H 3H 3S 3S 9D 9D TD TD",
    turn=0,
    rounds=None,
    wait=True,
    waited=0,
):
    """Replace the deal at this person's table. Seats are counted from theirs.

    The turn has already lasted ``waited`` seconds.
    """
    shift = int(person("#table").get_attribute("data-seat"))

    def turned(items):
        return items[-shift:] + items[:-shift] if shift else items

    arguments = {
        "hands": turned(hands),
        "top": top,
        "waited": waited,
        "stock": stock,
        "turn": (turn + shift) % len(hands),
        "rounds": turned(rounds or [8] * len(hands)),
    }
    response = person.context.request.post(f"{site.url}/arrange/{person.slug}/", data=json.dumps(arguments))
    assert response.ok, response.text()
    revision = response.text()
    if wait:
        expect(person("#now")).to_have_attribute("data-revision", revision)


def seat_together(host, *others, size=3, first_round=8, preset="suit-or-rank"):
    """Everyone at one private table, with normal bots in the seats left over."""
    options = {"visibility": "private", "size": size, "preset": preset, "length": first_round}
    path = host.post("/play/new/", **options)
    for person in others:
        person.post(f"{path}join/")
    host.post(f"{path}start/", fill_to=size)
    for person in (host, *others):
        person.page.goto(path)
        person.wait_at_table()


def log_in_as_staff(site, person, name):
    site.run(
        f"user = User.objects.create_user({name!r}, password={PASSWORD!r}, is_staff=True);"
        "user.groups.set(Group.objects.filter(name='Moderators'))"
    )
    person.page.goto("/admin/")
    person.page.fill("[name=login]", name)
    person.page.fill("[name=password]", PASSWORD)
    person.page.click("main button[type=submit]")
    expect(person(".overview").first).to_be_visible()
    return person
