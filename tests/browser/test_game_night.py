"""From a tap on "Notify me" to the table, through a real server, a push service and Chromium's own worker."""

import json
import os
from datetime import UTC, datetime, timedelta
from pprint import pformat

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import arrivals
from tests.browser.inspector import Inspector
from tests.browser.person import HOME_NETWORK, arrange
from tests.conftest import require
from tests.support.push import PushService
from tests.support.servers import CHROMIUM_NAMES, QUIET_CHROMIUM, Site, wait_until

IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15 Version/17.4 Safari/604.1"
)
# A real subscription would come from Google. This one leads to the service on loopback.
SUBSCRIBES_AS = """(({ endpoint, ...keys }) => {
  const subscription = { endpoint, options: {}, toJSON: () => ({ endpoint, keys }) };
  PushManager.prototype.getSubscription = async () => (localStorage["server key"] ? subscription : null);
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    localStorage.setItem("server key", btoa(String.fromCharCode(...applicationServerKey)));
    return subscription;
  };
})(%s)"""


@pytest.fixture(scope="module")
def service():
    with PushService() as service:
        yield service


@pytest.fixture(scope="module")
def site(service):
    settings = {"PUSH_SERVICES": service.setting, "SEEN_AGAIN_WITHIN": 0}
    with Site(settings=settings, CRAZY8_RATE_LIMITS="off") as site:
        yield site
        assert site.errors() == []


@pytest.fixture
def whole_chromium(chromium):
    """The headless shell shows no notifications."""
    path = os.environ.get("CHROMIUM") or require(*CHROMIUM_NAMES)
    browser = chromium.browser_type.launch(executable_path=path, args=QUIET_CHROMIUM)
    yield browser
    browser.close()


def deliver(person, site, message):
    """As the browser would from its push service. Returns the worker."""
    devtools, registrations = person.context.new_cdp_session(person.page), []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated", lambda event: registrations.extend(event["registrations"])
    )
    devtools.send("ServiceWorker.enable")
    wait_until(lambda: person.page.evaluate("1") and registrations, "the worker")
    push = {
        "origin": site.url,
        "registrationId": registrations[0]["registrationId"],
        "data": json.dumps(message),
    }
    devtools.send("ServiceWorker.deliverPushMessage", push)
    return person.context.service_workers[-1]


def test_a_closed_phone_is_called_to_game_night_across_a_crash(whole_chromium, site, service, arrive):
    julie, phone, inspect = arrive("Julie", timezone_id="America/Toronto"), service.new_phone(), Inspector()
    julie.page.goto(group := julie.post("/groups/new/", group_name="Chez Julie"))
    julie("#plan-night").click()
    julie("[name=starts_at]").fill(f"{datetime.now(UTC) + timedelta(days=2):%Y-%m-%d}T19:00")
    julie("[name=weekly]").check()
    julie("#save").dblclick()
    expect(julie(".night h2")).to_contain_text("7:00")

    with arrivals(whole_chromium, site) as arrive_there:
        mamie = arrive_there(locale="fr-CA", timezone_id="America/Halifax", permissions=["notifications"])
        mamie.context.add_init_script(SUBSCRIBES_AS % json.dumps(phone.fields))
        mamie.page.goto(mamie.post(group, name="Mamie"))
        expect(mamie(".night h2")).to_contain_text("20 h 00")
        mamie(".night [value=yes]").click()
        expect(julie(".night")).to_contain_text("Coming: Julie, Mamie")
        inspect(mamie)
        assert mamie.context.service_workers == []
        mamie("#notify-me button").click()
        expect(mamie("#notify-me[data-on] button")).to_have_attribute("hidden", "")
        key = mamie.page.evaluate("localStorage['server key']")
        mamie.page.goto("/notifications/")
        inspect(mamie)
        mamie.page.goto("/robots.txt")  # no page of the site's is open

        # The first try is put off, and the server dies meanwhile.
        service.answers = [(429, {"Retry-After": "600"})]
        site.sql("UPDATE games_gamenight SET starts_at = datetime('now')")
        wait_until(lambda: service.paths_asked, "the first try")
        julie.page.close()
        with site.down():
            site.sql("UPDATE games_push SET due_at = datetime('now')")
        [received] = wait_until(lambda: phone.received, "the second try")
        assert received.sites_key == key.replace("+", "-").replace("/", "_").rstrip("=")

        worker = deliver(mamie, site, received.message)
        bodies = "registration.getNotifications().then((all) => all.map((one) => one.body))"
        assert wait_until(lambda: worker.evaluate(bodies), "the notification") == [
            "Chez Julie : une table est ouverte."
        ]
        worker.evaluate("registration.getNotifications().then(([one]) => openPage(one.data)).then(() => {})")
        mamie("#join").click()
        expect(mamie("#expected")).to_contain_text("Julie")
        expect(mamie(".copy-link textarea")).to_contain_text("On joue au Crazy 8")
        wait_until(lambda: not worker.evaluate(bodies), "the notification to close")
        assert worker.evaluate("caches.keys()") == []
    assert not inspect.violations, pformat(inspect.violations, width=200)


def test_where_push_cannot_work_no_button_is_dead(arrive, site):
    iphone = arrive("Pomme", user_agent=IPHONE)
    iphone.context.add_init_script("delete window.PushManager")
    iphone.page.goto("/notifications/")
    iphone("#notify-me button:visible").click()
    expect(iphone("#home-screen")).to_contain_text("Add to Home Screen")

    plain = arrive()
    plain.page.goto(site.url.replace("127.0.0.1", HOME_NETWORK))
    plain("#invite").click()
    plain.wait_in_lobby()
    plain.page.goto(site.url.replace("127.0.0.1", HOME_NETWORK) + "/notifications/")
    expect(plain("#notify-me .note:visible")).to_contain_text("https")
    expect(plain("#notify-me button:visible")).to_have_count(0)


def test_a_couple_passes_the_tablet_and_then_notes_a_game_with_real_cards(arrive, site):
    tablet, inspect = arrive("Maman", locale="fr-CA"), Inspector()
    tablet.page.goto(group := tablet.post("/groups/new/", group_name="Nous"))
    tablet("#play").click()
    tablet("#share-device summary").click()
    tablet("#other-name").fill("Papa")
    tablet.page.keyboard.press("Enter")
    expect(tablet("#lobby")).to_contain_text("Papa")
    tablet("#start").click()
    tablet.wait_at_table()
    papa = (
        int(tablet("#pass-on").get_attribute("data-seat")) - int(tablet("#table").get_attribute("data-seat"))
    ) % 3
    hands = ["6C 9H KS", *(["7D 7S QH", "TS TS 5H"] if papa == 1 else ["TS TS 5H", "7D 7S QH"])]
    arrange(site, tablet, hands)
    expect(tablet("#pass-on")).to_be_hidden()
    arrange(site, tablet, hands, turn=papa)
    expect(tablet("#hand")).to_be_hidden()
    inspect(tablet)
    tablet("#pass-on button").dblclick()
    expect(tablet("#status.mine")).to_be_visible()
    assert sorted(tablet.hand) == ["7D", "7S", "QH"]

    tablet.page.goto(group)
    tablet("#real-cards").click()
    for name in ("Maman", "Papa", "Maman", "Maman"):
        tablet(".finishers button").filter(has_text=name).click()
    expect(tablet(".finishers b")).to_have_text(["2", "1"])
    inspect(tablet)
    tablet("#save").dblclick()
    expect(tablet("[data-period=evening] tbody b")).to_have_text(["60", "0"])
    tablet("#history").click()
    expect(tablet("#games")).to_contain_text("Papa")
    assert not inspect.violations, pformat(inspect.violations, width=200)


def test_on_a_quiet_site_one_plays_bots_until_someone_comes(arrive):
    first, second = arrive("Seule", locale="fr-CA"), arrive("Tardif")
    first.page.goto(lobby := first.post("/play/quick/"))
    first("#meanwhile").click()
    first.wait_at_table()
    assert second.post("/play/quick/") == lobby
    expect(first(".notice.player_came a")).to_be_visible()
    first(".notice.player_came a").click()
    expect(first("#lobby")).to_contain_text("Tardif")
