from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.models import User
from games.lobbies import chat, membership
from games.models import ChatMessage, Lobby, Report
from games.moderation import reports
from games.people import retention
from tests.support.cast import browser, open_lobby, start_game, text_of


def survives(rows, field, days):
    rows.update(**{field: timezone.now() - timedelta(days=days)})
    retention.delete_expired()
    return rows.exists()


def assert_kept_for(rows, field, days):
    assert [survives(rows, field, days - 0.1), survives(rows, field, days + 0.1)] == [True, False]


@pytest.fixture
def promise(db):
    return text_of(browser().get("/privacy/"))


def test_chat_goes_and_a_report_keeps_its_copy_for_a_year(ana, ben, promise):
    message = chat.say(open_lobby(ana, ben).pk, ben, "rude")
    reports.file_report(ana, ben, "message", "Rude", message, None)
    assert "Chat 90 days" in promise
    assert_kept_for(ChatMessage.objects, "created_at", 90)
    assert survives(Report.objects, "created_at", 1000)
    assert Report.objects.get().evidence[0]["text"] == "rude"
    assert "365 days after they are handled" in promise
    assert_kept_for(Report.objects, "handled_at", 365)


@pytest.mark.parametrize(("has_played", "days"), [(False, 7), (True, 60)])
def test_guests_go_and_members_stay(guest, ana, promise, has_played, days):
    assert "Deleted 60 days after their last visit, or 7 days if they never played" in promise
    (start_game if has_played else open_lobby)(guest, ana)
    assert_kept_for(User.objects.filter(is_guest=True), "last_seen", days)
    assert survives(User.objects, "last_seen", 1000)


def test_a_visit_keeps_a_guest(guest):
    client = browser(guest)
    User.objects.update(last_seen=timezone.now() - timedelta(days=8))
    client.get("/")
    retention.delete_expired()
    assert User.objects.exists()


def test_closed_lobbies_and_expired_sessions_go(ana):
    membership.leave(open_lobby(ana).pk, ana)
    assert_kept_for(Lobby.objects, "seen_at", 90)
    start_game(ana)
    assert survives(Lobby.objects, "seen_at", 1000)
    browser(ana)
    assert_kept_for(Session.objects, "expire_date", 0)
