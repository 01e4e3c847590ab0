"""Each request has the headers that a wrongly set proxy would send."""

import pytest

from tests.hosting.stored import unpack_migrated
from tests.support.servers import Site
from tests.support.visitor import PASSWORD, Visitor

URL, HOST = "https://cards.example.org", "cards.example.org"
RIGHT = {"Host": HOST, "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1, 192.0.2.2"}
TOKEN = "t" * 32


@pytest.fixture(scope="module")
def public_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    unpack_migrated(folder / "crazy8.sqlite3")
    with Site(folder, CRAZY8_URL=URL, CRAZY8_PROXY_COUNT="2") as site:
        yield site


async def log_in_twice(site, headers):
    """Returns the second answer, and the lines that the two added to the log."""
    before, visitor = site.log, Visitor(site.url)
    sent = {"Origin": URL, "Cookie": f"csrftoken={TOKEN}", "X-CSRFToken": TOKEN, **headers}
    for _ in range(2):
        response = await visitor.http.post(
            f"{site.url}/accounts/login/",
            data={"login": "Ana", "password": PASSWORD},
            headers={name: value for name, value in sent.items() if value},
        )
    return response, site.log.removeprefix(before).splitlines()


async def test_a_proxy_that_is_set_right_is_not_mentioned(public_site):
    response, lines = await log_in_twice(public_site, RIGHT)
    assert (response.headers["Location"], lines) == ("/", [])


@pytest.mark.parametrize(
    ("mistake", "status", "named"),
    [
        ({"X-Forwarded-Proto": None}, 400, "X-Forwarded-Proto"),
        ({"Host": None}, 400, "Host header"),
        ({"Origin": f"{URL}:8443"}, 403, "CRAZY8_URL"),
    ],
)
async def test_the_page_and_one_log_line_name_what_is_wrong(mistake, status, named, public_site):
    response, [line] = await log_in_twice(public_site, RIGHT | mistake)
    assert (response.status_code, named in response.text, named in line) == (status, True, True)


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        ({"X-Forwarded-For": "192.0.2.1"}, "CRAZY8_PROXY_COUNT is 2"),
        ({"X-Forwarded-For": None}, "no X-Forwarded-For"),
        ({"Sec-WebSocket-Key": "a2V5"}, "Upgrade"),
    ],
)
async def test_a_mistake_that_the_site_can_live_with_is_only_logged(mistake, named, public_site):
    response, [line] = await log_in_twice(public_site, RIGHT | mistake)
    assert (response.headers["Location"], named in line) == ("/", True)


async def test_plain_http_is_redirected_unless_the_browser_proves_to_be_on_https(public_site):
    visitor, said_plain = Visitor(public_site.url), RIGHT | {"X-Forwarded-Proto": "http"}
    first = await visitor.get("/rules/", headers=said_plain)
    assert first.headers["Location"] == f"{URL}/rules/"

    cookie, *attributes = first.headers["Set-Cookie"].split("; ")
    assert "Secure" in attributes
    second = await visitor.get("/rules/", headers=said_plain | {"Cookie": cookie})
    assert (second.status_code, "X-Forwarded-Proto" in second.text) == (400, True)


async def test_a_tunnel_to_a_site_with_no_address_does_not_blame_cookies(stored_site):
    with stored_site as site:
        response, lines = await log_in_twice(site, {"Sec-Fetch-Site": "cross-site"})
        assert (response.status_code, "another site" in response.text, lines) == (403, True, [])

        response, [line] = await log_in_twice(site, {"Host": HOST})
    assert (response.status_code, "CRAZY8_URL" in response.text, "cookies" in response.text) == (
        403,
        True,
        False,
    )
    assert "CRAZY8_URL" in line
    assert URL in line
