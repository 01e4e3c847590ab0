"""Text is measured as it will be stored. PostgreSQL refuses what is too long, and SQLite would keep it."""

from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from games.models import Lobby
from tests.support.cast import browser, open_lobby, text_of
from tests.support.groups import group_of
from tests.views.routes import EVENT_FORM, LOBBY_FORM

pytestmark = [pytest.mark.django_db, pytest.mark.locking]
ZA = "\u095b"  # a Hindi letter that is stored as two characters
SCHEDULE = {
    "starts_at_0": str(timezone.localdate() + timedelta(days=30)),
    "starts_at_1": "19:00",
} | EVENT_FORM


@pytest.mark.parametrize(
    ("path", "form", "field", "limit"),
    [
        ("/play/new/", LOBBY_FORM, "title", 40),
        ("{table}options/", LOBBY_FORM, "title", 40),
        ("/groups/new/", {}, "group_name", 40),
        ("/groups/{group}/members/", {}, "group_name", 40),
        ("/events/new/", EVENT_FORM, "title", 40),
        ("/admin/games/tournament/add/", SCHEDULE, "name", 40),
        ("/players/Ben/report/", {"about": "name"}, "reason", 500),
    ],
)
def test_text_that_grows_past_its_limit_is_refused_and_kept(owner, ben, path, form, field, limit):
    path = path.format(table=open_lobby(owner).get_absolute_url(), group=group_of(owner).pk)
    client, too_long = browser(owner), ZA * (limit // 2 + 1)
    page = client.post(path, form | {field: too_long})
    assert f"at most {limit} characters" in text_of(page)
    assert too_long in page.text
    assert client.post(path, form | {field: ZA * (limit // 2)}).status_code == 302


def test_text_that_shrinks_to_its_limit_is_taken(ana):
    browser(ana).post("/play/new/", LOBBY_FORM | {"title": "e\u0301" * 40})
    assert Lobby.objects.get().title == "é" * 40


def test_names_chat_and_addresses_are_measured_alike(ana, settings):
    settings.MAIL_CONFIGURED = True
    client, lobby = browser(ana), open_lobby(ana)
    assert "2 to 30 characters" in text_of(client.post("/accounts/name/", {"display_name": ZA * 16}))
    assert "2 to 30 characters" in text_of(browser().post("/accounts/signup/", {"username": ZA * 16}))
    assert "has at most" in text_of(client.post(f"{lobby.get_absolute_url()}say/", {"text": ZA * 200}))
    address = {"email": "a" * 250 + "@example.org", "action_add": ""}
    assert "at most 254 characters" in text_of(client.post("/accounts/email/", address))
    with pytest.raises(CommandError, match="at most 30 characters"):
        call_command("createsuperuser", username=ZA * 16, email="a@example.org", interactive=False)
