from urllib.parse import quote

import pytest

from accounts.models import Invitation, User
from accounts.shared_links import path_in
from tests.accounts.test_mailed_links import confirmation_link, reset_link
from tests.support.cast import browser, finished_game, open_lobby

pytestmark = pytest.mark.django_db
EXTRAS = [*"),!.»:*…’", ").", " ", "\u00a0", "\u00a0»", "\u200b", "\n", " see you there", ",viens", " 😊"]
TABLE = "/table/Ab3-x_9Qk2LmN0p-/"


def assert_survives_sharing(path, extras=(*EXTRAS, "_", "-")):
    client = browser()
    for link in (path, path.removesuffix("/")):
        for extra in extras:
            answer = client.get(link + quote(extra))
            assert (answer.status_code, answer.get("Location")) == (302, path), link + extra


@pytest.mark.parametrize("end", ["a", "-", "_"])
@pytest.mark.parametrize(
    "start",
    ["/table/Ab3-x_9Qk2LmN0p", "/seat/-b3-x_9Qk2LmN0pQr5tUv", "/accounts/invitation/_b3-x_9Qk2LmN0pQr5tUv"],
)
def test_a_link_that_ends_in_an_id(start, end):
    assert_survives_sharing(f"{start}{end}/")


def test_mailed_links(ana):
    assert_survives_sharing(confirmation_link(ana))
    assert_survives_sharing(reset_link(ana))


@pytest.mark.parametrize("path", ["/rules/", f"{TABLE}review/", f"{TABLE}record.json"])
def test_other_pages(path):
    assert_survives_sharing(path, EXTRAS)


def test_profiles_whatever_the_name_holds():
    for user in [User.objects.create_user(name) for name in ("Marie", "Marie Huard", "J. P.", "D'Éon-2")]:
        assert_survives_sharing(user.get_absolute_url(), [extra for extra in EXTRAS if extra != "."])
    assert browser().get("/players/Marie.").url == "/players/Marie/"
    assert browser().get("/players/Marie Huard").url == "/players/Marie%20Huard/"


def test_the_page_opens_in_the_end(client, ana):
    table = open_lobby(ana, public=False).get_absolute_url()
    for link, page in [(table, table), (Invitation.objects.create().path, "/accounts/signup/"), ("/", "/")]:
        answer = client.get(link + ").", follow=True)
        assert (answer.status_code, answer.request["PATH_INFO"]) == (200, page)


def test_a_review_link_keeps_its_move(ana, ben):
    review, client = finished_game(ana, ben).get_absolute_url() + "review/", browser(ana)
    for link in (f"{review}?move=2", f"{review[:-1]}?move=2", f"{review}?seat=1&move=2"):
        for extra in EXTRAS:
            assert client.get(link + quote(extra), follow=True).context["move"] == 2, link + extra
    assert {client.get(f"{review}?move={move}").status_code for move in ("x)", "1.5", "-1", "2x")} == {400}


@pytest.mark.parametrize(
    "path",
    [
        "/nowhere/",
        "/nowhere/).",
        TABLE,
        f"{TABLE}nonsense/",
        f"{TABLE}été/",
        "/rules.php",
        "/rules-old/",
        "/.well-known/security.txt",
        "/players/Nobody/)",
        "/players/Ana Tremblay/",
        "/players/Ana Tremblay/)",
        "/%2Fexample.org/)",
        "/%5Cexample.org/)",
        "/https://example.org/rules/)",
    ],
)
def test_a_real_404_stays_one(client, ana, path):
    assert client.get(path).status_code == 404


def test_a_post_is_not_redirected(client):
    assert client.post("/rules/)").status_code == 404


@pytest.mark.parametrize(
    ("text", "path"),
    [
        (f"Viens jouer: https://cartes.example.org{TABLE}).", TABLE),
        (f"«\u00a0http://192.168.0.5:8000{TABLE[:-1]}\u00a0» à 7/8 h", TABLE),
        (f"cartes.example.org{TABLE}?fbclid=abc#top", TABLE),
        (f"[ici](https://example.org{TABLE})", TABLE),
        (f"https://example.org/rules/ puis\nhttps://example.org{TABLE}%20", TABLE),
        (TABLE, TABLE),
        ("(https://example.org/players/Cl%C3%A9o/)", "/players/Cl%C3%A9o/"),
        ("https://example.org/", None),
        ("https://example.org/nowhere/", None),
        ("https://example.org/players/%00\ud800/", None),
        ("ABC 123", None),
        ("", None),
    ],
)
def test_a_link_is_found_in_pasted_text(cleo, text, path):
    assert path_in(text) == path
