import pytest
from allauth.core import ratelimit
from django.contrib.auth import get_user

from accounts.models import User
from games.models import Game
from games.tournaments.entrants import MOST_ENTRANTS
from tests.accounts.test_signing_in import log_in, sign_up
from tests.support.cast import PASSWORD, browser, text_of

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("wait")]
LOCKED_OUT = "Too many failed login attempts"


@pytest.mark.slow
def test_a_class_of_thirty_behind_one_address_in_the_same_minute():
    for number in range(30):
        pupil, name = browser(), f"Élève {number}"
        pupil.post("/play/bots/")
        sign_up(pupil, name, password1="short")
        assert sign_up(pupil, name).url == "/"
        pupil.post("/accounts/logout/")
        log_in(pupil, name, "a typing mistake")
        assert log_in(pupil, name).url == "/"
        pupil.post("/play/bots/")
    assert (User.objects.count(), Game.objects.count()) == (30, 60)


def test_guesses_at_one_account_share_a_count_whatever_the_spelling_and_host(client, cleo, wait):
    for attempt, name in enumerate(["Cléo", "cleo", "CLÉO", " Cleo"] * 2):
        answer = log_in(client, name, "a guess", HTTP_HOST=f"testserver:{8000 + attempt}")
        assert LOCKED_OUT not in text_of(answer)
    assert LOCKED_OUT in text_of(log_in(client, "Cléo"))
    wait(301)
    assert log_in(client, "Cléo").url == "/"


def test_the_admin_has_no_login_form_of_its_own(owner, moderator):
    credentials = {"username": "Owner", "password": PASSWORD}
    visitor, colleague = browser(), browser(moderator)
    assert visitor.post("/admin/login/", credentials).url.startswith("/accounts/login/")
    assert colleague.post("/admin/login/", credentials).status_code == 405
    assert not get_user(visitor).is_authenticated
    assert get_user(colleague) == moderator


@pytest.mark.parametrize(
    ("action", "path"),
    [
        ("signup", "/accounts/signup/"),
        ("login", "/accounts/login/"),
        ("guest", "/play/bots/"),
        ("table_code", "/join/"),
    ],
)
def test_a_flood_from_one_address_is_refused(settings, action, path):
    assert "/ip" in settings.ACCOUNT_RATE_LIMITS[action]
    settings.ACCOUNT_RATE_LIMITS = {action: "2/m/ip"}
    answers = [browser().post(path) for _ in range(3)]
    assert [answer.status_code == 429 for answer in answers] == [False, False, True]
    assert "Wait a little" in text_of(answers[-1])
    assert browser(REMOTE_ADDR="127.0.0.2").post(path).status_code != 429


@pytest.mark.parametrize("action", ["table_code", "guest"])
def test_the_limits_let_a_full_event_in_from_one_address_within_a_minute(rf, wait, action):
    request = rf.post("/")
    assert all(ratelimit.consume(request, action=action) for _guest in range(MOST_ENTRANTS))
    assert not all(ratelimit.consume(request, action=action) for _guest in range(MOST_ENTRANTS))
