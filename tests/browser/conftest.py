import os
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.person import HOME_NETWORK, PHONE, Person
from tests.conftest import require
from tests.support import seeded_deals
from tests.support.servers import CHROMIUM_NAMES, HEADLESS_CHROMIUM, QUIET_CHROMIUM, Site
from tests.support.visitor import PASSWORD

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def chromium():
    path = os.environ.get("CHROMIUM") or require(HEADLESS_CHROMIUM, *CHROMIUM_NAMES)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path,
            args=[*QUIET_CHROMIUM, f"--host-resolver-rules=MAP {HOME_NETWORK} 127.0.0.1"],
        )
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def site():
    """One for each file, since which files share a worker changes from run to run."""
    with Site(CRAZY8_RATE_LIMITS="off", CRAZY8_CONTACT="owner@example.org") as server:
        yield server
        assert "Traceback" not in server.log, server.log


@contextmanager
def arrivals(chromium, site):
    """Gives a function that opens a browser of one's own. Any console error fails the test.

    Motion is off unless asked for: without a graphics card it takes most of a test's time.
    Deals follow from the test's name, so a failure repeats.
    """
    people = []
    test = os.environ["PYTEST_CURRENT_TEST"].rpartition(" ")[0]

    def arrive(name=None, size=PHONE, at=site, **options):
        options.setdefault("reduced_motion", "reduce")
        context = chromium.new_context(base_url=at.url, viewport=size, **options)
        seeded_deals.seed_site(at, test)
        context.add_init_script(seeded_deals.browser_script(f"{test} {len(people)}"))
        people.append(Person(context))
        if name:
            people[-1].post("/accounts/signup/", username=name, password1=PASSWORD)
        return people[-1]

    yield arrive
    errors = [error for person in people for error in person.errors]
    for person in people:
        person.context.close()
    assert errors == []


@pytest.fixture
def arrive(chromium, site):
    with arrivals(chromium, site) as arrive:
        yield arrive
