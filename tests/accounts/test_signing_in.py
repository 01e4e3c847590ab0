import pytest
from django.contrib.auth import get_user

from accounts.models import Invitation, User
from tests.support.cast import PASSWORD, browser, open_lobby, text_of

pytestmark = pytest.mark.django_db


def sign_up(client, name, **fields):
    return client.post("/accounts/signup/", {"username": name, "password1": PASSWORD, **fields})


def log_in(client, name, password=PASSWORD, **headers):
    return client.post("/accounts/login/", {"login": name, "password": password}, **headers)


def test_sign_up_log_out_and_in_under_any_spelling(client):
    assert sign_up(client, " Éloïse ").url == "/"
    assert (get_user(client).username, get_user(client).email) == ("Éloïse", "")
    for spelling in ("Éloïse", "éloïse", "E\u0301LOI\u0308SE", "eloise"):
        client.post("/accounts/logout/")
        assert not get_user(client).is_authenticated
        log_in(client, spelling)
        assert get_user(client).username == "Éloïse"


def test_a_name_is_taken_in_every_case():
    sign_up(browser(), "Éloïse")
    assert "That name is taken." in text_of(sign_up(browser(), "éloïse"))
    assert User.objects.count() == 1


@pytest.mark.parametrize("password", ["", "short", "password123"])
def test_a_weak_password_is_refused(client, password):
    assert "password1" in sign_up(client, "Éloïse", password1=password).context["form"].errors


def test_a_wrong_password_and_a_guest_do_not_log_in(client, ana, guest):
    for name, password in [("Ana", "not her password"), ("Guest", guest.password), ("\u200b", PASSWORD)]:
        assert "not correct" in text_of(log_in(client, name, password))
        assert not get_user(client).is_authenticated


def test_changing_a_password_logs_other_browsers_out(ana):
    here, elsewhere = browser(ana), browser(ana)
    new = {"password1": "a brand new one", "password2": "a brand new one"}
    assert here.post("/accounts/password/change/", {"oldpassword": "wrong", **new}).status_code == 200
    assert here.post("/accounts/password/change/", {"oldpassword": PASSWORD, **new}).status_code == 302
    assert get_user(here) == ana
    assert not get_user(elsewhere).is_authenticated
    assert log_in(elsewhere, "Ana", "a brand new one").url == "/"


def test_a_member_is_not_offered_a_second_account(ana):
    assert sign_up(browser(ana), "Another").url == "/"
    assert User.objects.count() == 1


def test_two_people_asking_for_one_name_at_once(client, settings, monkeypatch, ana):
    settings.SIGNUP_BY_INVITATION = True
    client.get(Invitation.objects.create().path)
    monkeypatch.setattr("accounts.adapter.clean_handle", lambda name, owner: name)
    assert "That name is taken." in text_of(sign_up(client, "ANA"))
    assert Invitation.objects.get().uses_left == 1


def test_an_invitation_lets_in_as_many_as_it_says(settings):
    settings.SIGNUP_BY_INVITATION = True
    assert "by invitation" in text_of(sign_up(browser(), "Uninvited"))
    link, visitors = Invitation.objects.create(uses_left=2).path, [browser() for _ in range(3)]
    for visitor in visitors:
        assert visitor.get(link).url == "/accounts/signup/"
    for visitor, name in zip(visitors, ["One", "Two", "Three"], strict=True):
        sign_up(visitor, name)
    assert sorted(map(str, User.objects.all())) == ["One", "Two"]
    assert browser().get(link).status_code == 404


def test_an_invitation_spent_during_a_sign_up_lets_nobody_else_in(client, settings, monkeypatch):
    settings.SIGNUP_BY_INVITATION = True
    client.get(Invitation.objects.create().path)
    monkeypatch.setattr(User, "set_password", lambda *_: Invitation.objects.update(uses_left=0))
    assert sign_up(client, "Late").url == "/accounts/signup/"
    assert not User.objects.exists()


def test_preferences_are_kept(ana):
    client = browser(ana)
    client.post("/accounts/preferences/", {"theme": "dark", "four_colours": "on", "is_staff": "on"})
    assert client.post("/accounts/preferences/", {"theme": "plaid"}).status_code == 400
    ana.refresh_from_db()
    assert (ana.theme, ana.four_colours, ana.sound, ana.is_staff) == ("dark", True, False, False)


@pytest.mark.parametrize("name", ["Marie Eve", "marie-ève"])
def test_someone_whose_name_is_not_free_keeps_it_and_is_offered_a_name_to_log_in_with(client, name):
    User.objects.create_user("Marie-Ève")
    page = sign_up(client, name)
    form = page.context["form"]
    offered = form["username"].value()
    assert (form["display_name"].value(), offered.startswith(name + " ")) == (name, True)
    assert "Name to log in with" in text_of(page)
    assert sign_up(client, offered, display_name=name).url == "/"
    assert User.objects.get(username=offered).display_name == name
    assert name in text_of(client.get(f"/players/{offered}/"))


def test_a_guest_takes_no_name_from_anyone(client, ana):
    browser().post(f"{open_lobby(ana).get_absolute_url()}join/", {"name": "Grand-maman"})
    assert sign_up(client, "Grand-maman").url == "/"
