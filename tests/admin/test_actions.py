import re
from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.contrib.contenttypes.models import ContentType
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from accounts.models import Sanction, User
from games import news
from games.lobbies import chat
from games.models import AuditEntry, Lobby, Report
from games.moderation import actions, reports
from games.people import holdings
from tests.accounts.test_signing_in import log_in, sign_up
from tests.support.cast import browser, finished_game, open_lobby, refused, table_of, text_of


def case_of(report):
    return f"/admin/games/report/{report.pk}/change/"


@pytest.fixture
def decide(report, moderator):
    def post(action, hours=24, reason="House rule 1", on=report, by=moderator, meanwhile=lambda: None):
        shown = re.findall(r'name="shown" value="(\d+)"', browser(by).get(case_of(on)).text)
        meanwhile()
        data = {"action": action, "hours": hours, "reason": reason, "shown": shown}
        return text_of(browser(by).post(case_of(on), data, follow=True))

    return post


def front_page(user):
    return text_of(browser(user).get("/"))


def may_chat(user, game):
    return browser(user).post(game.get_absolute_url() + "say/", {"phrase": "hello"}).status_code == 302


def test_a_case_has_every_report_the_chat_the_game_and_earlier_sanctions(report, game, ben, guest, moderator):
    reports.file_report(guest, ben, "name", "Odd name", None, None)
    actions.warn(moderator, ben, "Last week")
    for path in (case_of(report), f"/admin/accounts/user/{ben.pk}/case/"):
        page = browser(moderator).get(path)
        for words in ("He is rude", "Odd name", "Ana Good luck!", "Ben Insult (reported)", "Last week"):
            assert words in text_of(page)
        assert f"/admin/games/game/{game.pk}/change/" in page.text


@pytest.mark.parametrize(
    ("action", "redrawn"),
    [
        ("dismiss", set()),
        ("hide", {"Ben", news.LobbyChanged}),
        ("warn", {"Ben"}),
        ("mute", {"Ben"}),
        ("ban", {"Ben", news.TableChanged}),
        ("rename", {"Ben", news.LobbyChanged, news.ListingChanged, news.TableChanged}),
        ("end_game", {"Ben", "Guest", news.TableChanged}),
    ],
)
def test_an_action_needs_a_reason_is_audited_closes_the_report_and_is_broadcast(
    decide, ana, ben, action, redrawn, monkeypatch, django_capture_on_commit_callbacks
):
    assert "This field is required" in decide(action, reason=" ")
    monkeypatch.setattr(news.outbox, "put", (sent := []).append)
    with django_capture_on_commit_callbacks(execute=True):
        assert "Done:" in decide(action)
    entry = AuditEntry.objects.get()
    assert (entry.moderator, entry.action, entry.reason) == ("Maude", action, "House rule 1")
    assert "Insult" not in entry.subject  # chat is not kept for good
    assert Report.objects.get().handled_at
    assert "has handled your report" in front_page(ana)
    names = {user.pk: user.username for user in (ana, ben)}
    told = {
        names.get(item.user_id, "Guest") if isinstance(item, news.UserChanged) else type(item)
        for item in sent
    }
    assert told == redrawn | {"Ana"}


def test_a_hidden_message_leaves_the_chat_and_its_author_is_told(decide, game, ana, ben):
    decide("hide")
    assert "Insult" not in browser(ana).get(game.get_absolute_url()).text
    assert "has hidden one of your messages. Reason: “House rule 1”." in front_page(ben)


def test_a_warning_shows_until_its_reader_dismisses_it(decide, ana, ben):
    decide("warn")
    dismiss = f"/accounts/notices/{ben.notices.get().pk}/dismiss/"
    browser(ana).post(dismiss)
    assert "A moderator has warned you. Reason: “House rule 1”." in front_page(ben)
    browser(ben).post(dismiss)
    assert "warned" not in front_page(ben)


@pytest.mark.parametrize("action", ["mute", "ban"])
def test_a_sanction_is_explained_and_expires(decide, game, ben, action, settings, monkeypatch):
    settings.CONTACT = "owner@example.org"
    decide(action, hours=1)
    until = Sanction.objects.get().until
    assert timedelta(minutes=59) < until - timezone.now() <= timedelta(hours=1)
    page = front_page(ben)
    assert page.count("Reason: “House rule 1”") == 1
    assert (
        f"at {timezone.localtime(until):%H:%M %Z}. You can reach the site’s owner at owner@example.org"
        in page
    )
    assert not may_chat(ben, game)
    monkeypatch.setattr(timezone, "now", lambda: until)
    assert may_chat(ben, game)


@pytest.mark.parametrize("action", ["mute", "ban"])
def test_a_sanction_for_good_can_be_lifted(decide, game, ben, action):
    decide(action, hours=0)
    decide(action, hours=1)
    assert "This has no end date" in front_page(ben)
    decide("lift")
    assert may_chat(ben, game)
    assert front_page(ben).count(f"has lifted your {action}") == 1
    assert AuditEntry.objects.filter(action="lift").count() == 2


def test_lifting_one_sanction_leaves_the_other(game, ben, moderator):
    for duration in (timedelta(hours=1), None):
        actions.mute(moderator, ben, "Rude", duration)
    short, endless = Sanction.objects.order_by("until")
    actions.lift(moderator, endless, "Too harsh")
    assert User.objects.get(pk=ben.pk).muted_until == short.until
    assert "lifted" not in front_page(ben)  # he is still muted
    with refused("not_in_force"):
        actions.lift(moderator, endless, "Again")


def test_a_banned_players_places_go_to_others(decide, game, ben, ana):
    lobby = open_lobby(ben, ana)
    decide("ban")
    assert table_of(game).players[1].stand_in
    assert (Lobby.objects.get(pk=lobby.pk).host, lobby.members.count()) == (ana, 1)


def test_a_reset_name_still_logs_in_and_cannot_be_taken_again(decide, game, ben, client):
    decide("rename")
    ben.refresh_from_db()
    assert table_of(game).players[1].name == ben.username
    assert ben.username.startswith("Player ")
    assert "That name is taken" in text_of(sign_up(browser(), "Ben"))
    log_in(client, "Ben")
    assert get_user(client) == ben
    assert "has reset your name" in text_of(client.get("/"))


def test_ending_a_game_and_closing_a_lobby(decide, game, ana, ben):
    lobby = open_lobby(ben)
    decide("end_game")
    assert "Ended by a moderator" in text_of(browser(ana).get(game.get_absolute_url()))
    decide("close_lobby", on=reports.file_report(ana, ben, "conduct", "The title", None, lobby))
    assert browser(ben).get(lobby.get_absolute_url()).status_code == 410


@pytest.mark.parametrize(
    ("path", "action", "audited"),
    [
        ("games/lobby", "close_lobby", "close_lobby"),
        ("games/game", "end_game", "end_game"),
        ("games/chatmessage", "hide_message", "hide"),
        ("accounts/sanction", "lift", "lift"),
    ],
)
def test_a_lists_action_asks_for_a_reason_first(report, ana, ben, moderator, path, action, audited):
    open_lobby(ana)
    actions.mute(moderator, ben, "Rude", None)
    client, address = browser(moderator), f"/admin/{path}/"
    chosen = {"action": action, "_selected_action": client.get(address).context["cl"].result_list[0].pk}
    assert "Reason" in text_of(client.post(address, chosen | {"index": 0}))
    client.post(address, chosen | {"confirmed": "", "reason": "Because"})
    assert AuditEntry.objects.get(action=audited).reason == "Because"


def test_hiding_a_message_from_its_list_closes_the_reports_about_it(report, game, ana, ben, moderator):
    reports.file_report(ana, ben, "name", "His name", report.message, None)
    reports.file_report(ana, ben, "message", "Another line", chat.say(game.pk, ben, "Threat"), None)
    chosen = {"action": "hide_message", "_selected_action": report.message_id}
    browser(moderator).post("/admin/games/chatmessage/", chosen | {"confirmed": "", "reason": "Rude"})
    assert {one.reason for one in Report.objects.filter(handled_at=None)} == {"His name", "Another line"}
    assert "has handled your report" in front_page(ana)


def test_reports_about_staff_are_for_the_owner(decide, ana, moderator, owner):
    for accused in (moderator, owner):
        about_staff = reports.file_report(ana, accused, "conduct", "Unfair", None, None)
        assert "Only the site’s owner" in decide("dismiss", on=about_staff)
        assert "Done:" in decide("dismiss", on=about_staff, by=owner)


def test_deleted_accounts_keep_a_case_each(decide, report, ana, ben, guest, moderator):
    reports.file_report(ana, ben, "name", "Odd name", None, None)
    reports.file_report(ana, guest, "name", "Dull name", None, None)
    for user in (ben, guest):
        holdings.delete(user)
    assert "Ben · 2 reports Guest · 1 report" in text_of(browser(moderator).get("/admin/"))
    assert "Insult" in decide("dismiss")
    assert Report.objects.get(handled_at=None).accused_name == "Guest"


def test_a_case_longer_than_its_page_can_be_cleared(decide, ana, ben, monkeypatch):
    monkeypatch.setattr("games.admin.case_file.REPORTS_SHOWN", 2)
    for _ in range(2):
        reports.file_report(ana, ben, "name", "Again", None, None)
    for _ in range(2):
        decide("dismiss")
    assert not Report.objects.filter(handled_at=None).exists()


def test_the_services_need_a_reason_too(game, ben, moderator):
    with refused("no_reason"):
        actions.hide_message(moderator, chat.say(game.pk, ben, "Hello"), " ")


@pytest.mark.parametrize("action", ["dismiss", "hide", "warn"])
def test_a_report_that_arrives_after_the_case_was_opened_is_left_waiting(decide, game, ana, ben, action):
    def threaten():
        reports.file_report(
            ana, ben, "message", "A threat", chat.say(game.pk, ben, "I know where you live"), None
        )

    assert "1 more report came in meanwhile" in decide(action, meanwhile=threaten)
    waiting = Report.objects.get(handled_at=None)
    assert (waiting.reason, waiting.message.hidden) == ("A threat", False)


def test_a_notice_is_not_repeated(decide, ana, ben):
    decide("dismiss")
    decide("dismiss", on=reports.file_report(ana, ben, "name", "Odd", None, None))
    assert front_page(ana).count("has handled your report") == 1


def test_a_title_is_reported_from_the_lobby_and_reset(decide, ana, ben):
    lobby = open_lobby(ben, ana)
    Lobby.objects.filter(pk=lobby.pk).update(title="Losers only")
    client = browser(ana)
    link = re.search(r'id="report-title"[^>]*href="([^"]+)"', client.get(lobby.get_absolute_url()).text)[1]
    client.post(link.replace("&amp;", "&"), {"about": "title", "reason": "Insulting"})
    report = Report.objects.get(about="title", accused=ben, title="Losers only")
    assert "Done:" in decide("reset_title", on=report)
    assert "Losers" not in client.get(lobby.get_absolute_url()).text
    assert "has removed the title" in front_page(ben)


def test_a_reset_name_leaves_titles_and_cannot_be_taken_back_but_stays_free_for_others(ana, guest, moderator):
    User.objects.filter(pk=guest.pk).update(display_name="Xavier Tremblay")
    guest.refresh_from_db()
    named, other = finished_game(ana, guest).lobby, finished_game(guest).lobby
    Lobby.objects.filter(pk=named.pk).update(title="La table de XAVIER")
    Lobby.objects.filter(pk=other.pk).update(title="Dimanche")
    actions.reset_name(moderator, guest, "Not his name")
    assert list(Lobby.objects.order_by("pk").values_list("title", flat=True)) == ["", "Dimanche"]
    assert "has reset that name" in text_of(
        browser(guest).post("/accounts/name/", {"display_name": "xavier tremblay"})
    )
    assert sign_up(browser(), "Xavier Tremblay").status_code == 302


@pytest.mark.locking
@pytest.mark.parametrize(
    "statement", ["DELETE FROM games_auditentry", "UPDATE games_auditentry SET reason = ''"]
)
def test_the_database_refuses_to_change_the_audit_log(ben, moderator, statement):
    actions.warn(moderator, ben, "Rude")
    with (
        pytest.raises(IntegrityError, match="cannot be edited"),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        cursor.execute(statement)


def test_no_page_of_the_admin_gives_a_way_into_a_private_table(report, game, ana, ben, moderator):
    lobby = open_lobby(ben, ana, public=False)
    about_lobby = reports.file_report(ana, ben, "conduct", "Odd", None, lobby)
    client, waiting, seen = browser(moderator), ["/admin/", case_of(report), case_of(about_lobby)], {}
    waiting += [
        f"/admin/r/{kind.pk}/{row.pk}/"
        for row in (game, lobby)
        for kind in [ContentType.objects.get_for_model(row)]
    ]
    while waiting:
        if (path := waiting.pop()) not in seen:
            answer = client.get(path)
            seen[path] = answer.text + answer.get("Location", "")
            waiting += re.findall(r'href="(/(?:admin|games)/[^"?]*)', answer.text)
    assert f"/games/{game.pk}/log/" in seen
    assert [path for path, page in seen.items() if game.lobby.slug in page or lobby.slug in page] == []
