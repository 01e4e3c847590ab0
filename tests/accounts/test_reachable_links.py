"""Links meant for other people. The network addresses are invented, and nothing connects to them."""

import re
from io import StringIO
from types import SimpleNamespace

import pytest
import segno
from django.core.management import call_command

from tests.accounts.test_signing_in import sign_up
from tests.support.cast import browser, open_lobby, text_of
from tests.support.events import event_of
from tests.support.groups import connect_tv, group_of

pytestmark = pytest.mark.django_db
LOCALHOST = {"Host": "localhost:8123"}
RESTART, CONNECT = "start it again with --host 0.0.0.0", "connect it to their network"


@pytest.fixture
def served(settings, tmp_path, monkeypatch):
    def serve(host, addresses=("127.0.0.1", "172.17.0.1", "192.168.1.20")):
        settings.DATA_DIR = tmp_path
        (tmp_path / "last-served-at").write_text(f"{host} 8123\n")
        adapters = [SimpleNamespace(ips=[SimpleNamespace(ip=ip)]) for ip in addresses]
        monkeypatch.setattr("ifaddr.get_adapters", lambda: adapters)

    return serve


def pages_that_invite(user):
    """The last two are a TV's, and the page that connects one."""
    client, group, event = browser(user, headers=LOCALHOST), group_of(user), event_of(user)
    connect_tv(client, group, user)
    event_path = event.get_absolute_url()
    paths = [
        open_lobby(user).get_absolute_url(),
        group.invitation_path,
        event_path,
        f"{event_path}projector/",
    ]
    pages = [client.get(path) for path in [*paths, "/tv/"]]
    return [*pages, client.post(f"/groups/{group.pk}/tv/", follow=True)]


@pytest.mark.parametrize(
    ("site_url", "listening", "browsed", "origin"),
    [
        ("", "0.0.0.0", "localhost:8123", "http://192.168.1.20:8123"),
        ("", "0.0.0.0", "127.0.0.1:8123", "http://192.168.1.20:8123"),
        ("", "0.0.0.0", "0.0.0.0:8123", "http://192.168.1.20:8123"),
        ("", "::", "[::1]:8123", "http://192.168.1.20:8123"),
        ("", "10.0.0.7", "localhost:8123", "http://10.0.0.7:8123"),
        ("", "127.0.0.1", "cards.local", "http://cards.local"),
        ("https://cards.example.org", "127.0.0.1", "localhost:8123", "https://cards.example.org"),
    ],
)
def test_an_invitation_has_the_address_that_others_can_reach(
    ana, served, settings, site_url, listening, browsed, origin
):
    served(listening)
    settings.SITE_URL, path = site_url, open_lobby(ana).get_absolute_url()
    page = browser(ana).get(path, headers={"Host": browsed})
    assert f'value="{origin}{path}"' in page.text
    assert segno.make(origin + path, error="m").svg_inline(omitsize=True, light="#fff", border=4) in page.text
    assert "Only this computer" not in page.text


def test_no_page_offers_localhost_but_each_keeps_its_own_socket(ana, served):
    served("0.0.0.0")
    *with_codes, tv_settings = pages_that_invite(ana)
    assert "go to: 192.168.1.20:8123/tv " in text_of(tv_settings)
    for page in with_codes:
        assert "QR code of the link" in page.text
        assert "localhost" not in page.text.partition("<body")[2]
        assert page.headers["Content-Security-Policy"].endswith("ws://localhost:8123")


@pytest.mark.parametrize(
    ("listening", "addresses", "cure"),
    [("127.0.0.1", ["192.168.1.20"], RESTART), ("0.0.0.0", ["127.0.0.1", "169.254.3.4"], CONNECT)],
)
def test_without_such_an_address_the_cure_replaces_the_qr_code(ana, served, listening, addresses, cure):
    served(listening, addresses)
    for page in pages_that_invite(ana):
        assert (text_of(page).count(cure), "QR code of the link" in page.text) == (1, False)


@pytest.mark.parametrize(
    ("listening", "origin", "is_warned"),
    [("0.0.0.0", "http://192.168.1.20:8123", False), ("127.0.0.1", "http://127.0.0.1:8123", True)],
)
def test_resetlink_has_the_address_and_port_last_served(ana, served, listening, origin, is_warned):
    served(listening)
    call_command("resetlink", "Ana", stdout=(printed := StringIO()), stderr=(warned := StringIO()))
    assert re.fullmatch(rf"{origin}/accounts/\S+\n", printed.getvalue())
    assert (RESTART in warned.getvalue()) == is_warned


def test_a_mailed_link_works_on_a_phone(served, with_mail, mailoutbox):
    served("0.0.0.0")
    sign_up(browser(headers=LOCALHOST), "Ana", email="ana@example.org")
    assert "http://192.168.1.20:8123/accounts/confirm-email/" in mailoutbox[0].body
