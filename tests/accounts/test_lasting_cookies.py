"""A host's slip signs nobody out for good, and a restored backup signs nobody in as a stranger."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import transaction
from django.http import HttpResponse
from django.utils import timezone

from accounts.models import User
from games.models import Display
from tests.support.cast import browser, finished_game, open_lobby
from tests.support.groups import connect_tv


def who(device):
    return device.get("/rules/").wsgi_request.user


@contextmanager
def wrong_site(settings, wrong):
    """Nothing that is written to the wrong database is in the right one."""
    right_key = settings.SECRET_KEY
    with transaction.atomic():
        if "key" in wrong:
            settings.SECRET_KEY = "another"
        if "database" in wrong:
            Session.objects.all().delete()
        yield
        transaction.set_rollback("database" in wrong)
    settings.SECRET_KEY = right_key


def given_out_again(user):
    """A stranger who has the same id, as after a restore of a backup from before this user."""
    user_id = user.pk
    user.delete()
    later = timezone.now() + timedelta(minutes=1)
    return User.objects.create_user("later", is_guest=True, pk=user_id, date_joined=later)


@pytest.mark.parametrize("wrong", ["database", "key", "database and key"])
@pytest.mark.parametrize("visit", ["a page", "a game", "a game and a logout"])
def test_a_guest_outlasts_a_start_on_the_wrong_site(guest, settings, wrong, visit):
    phone = browser(guest)
    with wrong_site(settings, wrong):
        assert not who(phone).is_authenticated
        if "game" in visit:
            phone.post("/play/bots/", {"length": 3})
            assert who(phone).is_authenticated
        if "logout" in visit:
            phone.post("/accounts/logout/")
    assert who(phone) == guest
    phone.post("/accounts/logout/")
    assert not who(phone).is_authenticated


@pytest.mark.parametrize("is_restored", [False, True])
def test_the_cookie_of_a_guest_set_aside_by_release_1_1_names_that_guest_alone(guest, is_restored):
    User.objects.update(date_joined=timezone.now() - timedelta(days=1))
    (earlier := HttpResponse()).set_signed_cookie("guest_set_aside", str(guest.pk))
    phone = browser()
    phone.cookies = earlier.cookies
    if is_restored:
        given_out_again(guest)
    assert who(phone).is_authenticated != is_restored


def test_a_link_to_a_player_never_leads_to_a_stranger(ana, guest):
    game = finished_game(ana, guest)
    [player] = browser(ana).get(f"{game.get_absolute_url()}players/").context["others"]
    assert browser().get(f"/players/{player.key}/", follow=True).status_code == 200
    given_out_again(guest)
    assert browser().get(f"/players/{player.key}/").status_code == 404


def test_a_tv_never_shows_a_strangers_table(ana, ben):
    display_id = connect_tv(tv := browser(), open_lobby(ana, public=False), ana).pk
    Display.objects.all().delete()
    Display.objects.create(pk=display_id, lobby=open_lobby(ben, public=False), added_by=ben)
    assert tv.get("/tv/poll/").status_code == 403
