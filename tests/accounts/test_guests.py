import pytest
from django.contrib.auth import get_user

from accounts.models import User
from games.models import Lobby
from tests.accounts.test_signing_in import sign_up
from tests.support.cast import browser, open_lobby, start_game, table_of, text_of

pytestmark = pytest.mark.django_db


def test_one_click_plays_bots_as_a_guest(client):
    client.post("/play/bots/", {"length": 3})
    game = Lobby.objects.get().game
    assert get_user(client).is_guest
    assert sorted(seat.bot for seat in game.seats.all()) == ["", "easy", "easy", "easy"]
    assert game.house_rules.first_round == 3


def test_an_invited_friend_types_only_a_name(client, ana):
    lobby = open_lobby(ana, public=False)
    join = lobby.get_absolute_url() + "join/"
    assert "kept for the site" in text_of(client.post(join, {"name": "Castor"}))
    assert client.post(join, {"name": "Mamie"}).url == lobby.get_absolute_url()
    assert list(map(str, lobby.members.all())) == ["Ana", "Mamie"]


@pytest.mark.parametrize("name", ["Guest", "Gaston"])
def test_a_guest_who_signs_up_keeps_their_games(guest, ana, name):
    game, client = start_game(guest, ana), browser(guest)
    assert sign_up(client, name, email="gaston@example.org").url == "/"
    user = get_user(client)
    assert (user.pk, user.username, user.is_guest) == (guest.pk, name, False)
    assert table_of(game).players[0][:4] == (guest.pk, name, "", False)
    assert game.get_absolute_url() in client.get("/games/").text


def test_a_guest_gets_a_password_or_an_address_only_by_signing_up(guest):
    client = browser(guest)
    added = client.post("/accounts/email/", {"email": "g@example.org", "action_add": ""}, follow=True)
    changed = client.get("/accounts/password/change/", follow=True)
    assert added.request["PATH_INFO"] == changed.request["PATH_INFO"] == "/accounts/signup/"
    assert sign_up(client, "Gaston").url == "/"


def test_with_guests_off_only_members_sit_down(settings, ana, guest):
    settings.GUESTS_ALLOWED = False
    lobby = open_lobby(ana)
    for client in (browser(), browser(guest)):
        for path in ("/play/bots/", "/play/quick/", "/play/new/", lobby.get_absolute_url() + "join/"):
            assert client.post(path, {"name": "Mamie"}).url.startswith("/accounts/login/")
    assert (User.objects.count(), Lobby.objects.count(), lobby.members.count()) == (2, 1, 1)
