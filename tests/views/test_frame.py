"""What base.html gives every page: a preview, a manifest, a way home, and a way back after logging in."""

import re
import struct
from html import unescape
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from games.models import Lobby
from tests.support.cast import browser, open_lobby
from tests.views.routes import ROUTES

pytestmark = pytest.mark.django_db


def preview(html):
    return dict(re.findall(r'<meta\s+(?:property|name)="((?:og|twitter):[\w:]+)"\s+content="([^"]*)"', html))


def header_links(html):
    header = html.partition("<header")[2].partition("</header>")[0]
    return [unescape(link) for link in re.findall(r'href="(/accounts/[^"]*)"', header)]


def test_the_preview_of_a_private_table_gives_nothing_away(ana):
    lobby = open_lobby(ana, public=False)
    Lobby.objects.update(title="Chez Tremblay")
    page = browser(None).get(lobby.get_absolute_url()).text
    assert "Chez Tremblay" in page
    assert not re.search("Tremblay|Ana", str(preview(page)))
    assert preview(page)["og:title"]
    assert preview(page)["og:image"] == "http://testserver/static/img/preview.png"
    assert preview(page)["twitter:card"] == "summary_large_image"


def test_an_error_page_needs_neither_a_request_nor_a_known_host(settings):
    settings.SITE_URL = "https://cards.example.org"
    assert preview(render_to_string("500.html"))["og:image"].startswith("https://cards.example.org/static/")
    settings.SITE_URL, settings.ALLOWED_HOSTS = "", ["cards.example.org"]
    answer = browser(None).get("/", headers={"Host": "stranger.example.org"})
    assert answer.status_code == 400
    assert "stranger" not in answer.text + str(answer.headers)


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("/", ""),
        ("/nowhere/", ""),
        ("/accounts/login/", ""),
        ("/accounts/password/reset/key/0-secret/", ""),
        ("/accounts/login/?next=/rules/", "?next=/rules/"),
        ("/play/new/?private&a=1", "?next=/play/new/%3Fprivate%26a%3D1"),
    ],
)
def test_logging_in_leads_back_to_a_page_that_is_worth_it(path, query):
    assert header_links(browser(None).get(path).text) == [
        f"/accounts/login/{query}",
        *[f"/accounts/signup/{query}"] * (path != "/"),
    ]


def test_signing_up_from_an_invitation_to_a_table_returns_to_it(ana):
    visitor, table = browser(None), open_lobby(ana, public=False).get_absolute_url()
    _login, signup = header_links(visitor.get(table).text)
    assert visitor.post(signup, {"username": "Denise", "password1": "pige deux cartes"}).url == table


@pytest.mark.parametrize(
    ("site_url", "host", "policy"),
    [
        ("", "192.168.1.5:8000", "connect-src 'self' ws://192.168.1.5:8000"),
        ("https://cards.example.org", "cards.example.org", "connect-src 'self' wss://cards.example.org"),
        ("", "[::1]:8000", "frame-ancestors 'none'"),
    ],
)
def test_the_policy_names_the_sockets_origin(settings, site_url, host, policy):
    settings.SITE_URL = site_url
    assert (
        browser(None)
        .get("/rules/", headers={"Host": host})
        .headers["Content-Security-Policy"]
        .endswith(policy)
    )


def size_of(url):
    picture = Path(finders.find(url.removeprefix("/static/"))).read_bytes()
    return "{}x{}".format(*struct.unpack(">II", picture[16:24]))


def test_the_manifest_is_in_the_pages_language_and_its_icons_are_as_large_as_it_says():
    page = browser(None).get("/", headers={"Accept-Language": "fr-CA"}).text
    manifest = browser(None).get(re.search(r'rel="manifest" href="([^"]+)"', page)[1]).json()
    assert (manifest["lang"], manifest["display"]) == ("fr", "standalone")
    assert manifest["description"] == unescape(preview(page)["og:description"])
    assert "friends" not in manifest["description"]
    assert [size_of(icon["src"]) for icon in manifest["icons"]] == [
        icon["sizes"] for icon in manifest["icons"]
    ]
    assert size_of(re.search(r'rel="apple-touch-icon" href="([^"]+)"', page)[1]) == "180x180"


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["private open", "private running", "public finished"], indirect=True)
def test_every_page_links_to_the_front_page(scene):
    """On a home screen the site has no Back button."""
    for client in (scene.browsers[0], scene.browsers[2], scene.browsers[4]):
        answers = {path: client.get(path) for path in [*map(scene.path, ROUTES), "/admin/", "/nowhere/"]}
        pages = {path: answer.text for path, answer in answers.items() if "<html" in answer.text}
        pages = {path: html for path, html in pages.items() if 'id="tv"' not in html}  # never touched
        assert len(pages) > 10
        assert [path for path, html in pages.items() if not re.search(r'<a\s[^>]*href="/"', html)] == ["/"]
