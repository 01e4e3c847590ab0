import re

import pytest

from accounts.models import User
from games.lobbies import chat
from games.models import Lobby, Report
from games.moderation import actions
from tests.accounts.test_signing_in import sign_up
from tests.support.cast import browser, open_lobby, text_of

REPORT = {"about": "message", "reason": "Rude"}


@pytest.fixture
def message(ana, ben):
    return chat.say(open_lobby(ana, ben, public=False).pk, ben, "Insult")


def test_a_report_copies_the_chat_around_the_message(ana, ben, settings):
    settings.RATE_LIMITED = False
    lobby = open_lobby(ana, ben)
    lines = [chat.say(lobby.pk, ben, str(n)) for n in range(25)]
    answer = browser(ana).post(f"/players/Ben/report/?message={lines[12].pk}", REPORT | {"block": "on"})
    assert answer.url == lobby.get_absolute_url()
    evidence = Report.objects.get(reporter=ana, accused=ben, lobby=lobby).evidence
    assert [line["text"] for line in evidence] == [str(n) for n in range(2, 23)]
    assert [line["text"] for line in evidence if line["reported"]] == ["12"]
    assert ana.blocks.get().blocked == ben


def test_the_form_is_no_way_to_read_chat(message, ana, stranger, moderator):
    address = f"/players/Ben/report/?message={message.pk}"
    assert "Insult" in text_of(browser(ana).get(address))
    assert browser(stranger).get(address).status_code == 403
    assert "Insult" not in browser(stranger).get(f"/players/Ben/report/?table={message.lobby.slug}").text
    assert browser(ana).get(f"/players/Stranger/report/?message={message.pk}").status_code == 404
    actions.hide_message(moderator, message, "Rude")
    assert "Insult" not in browser(ana).get(address).text


def test_a_report_on_a_message_that_was_just_hidden_is_kept(message, ana, moderator):
    client, address = browser(ana), f"/players/Ben/report/?message={message.pk}"
    actions.hide_message(moderator, message, "Rude")
    incomplete = client.post(address, {"reason": "He does it every day"}).text
    assert ("He does it every day" in incomplete, "Insult" in incomplete) == (True, False)
    assert client.post(address, REPORT).url == message.lobby.get_absolute_url()
    assert Report.objects.get(message=message).reason == "Rude"


def test_a_report_needs_a_reason_and_ten_an_hour_is_enough(ana, ben):
    client, address = browser(ana), "/players/Ben/report/"
    for reason in ("", "\u200b"):
        assert client.post(address, {"about": "name", "reason": reason}).status_code == 200
    statuses = [client.post(address, {"about": "name", "reason": f"Rude {n}"}).status_code for n in range(11)]
    assert (statuses, Report.objects.count()) == ([302] * 10 + [429], 10)


@pytest.mark.parametrize(
    ("mail", "accused", "told"),
    [(True, "Ben", ["maude", "owner"]), (True, "Maude", ["owner"]), (False, "Ben", [])],
)
def test_moderators_hear_of_it_by_mail(ana, ben, moderator, owner, settings, mailoutbox, mail, accused, told):
    settings.MAIL_CONFIGURED = mail
    for user in (ben, moderator, owner):
        user.email = f"{user.name_key}@example.org"
        user.save()
    browser(ana).post(f"/players/{accused}/report/", {"about": "name", "reason": "Rude"})
    assert [sent.to for sent in mailoutbox] == [[f"{name}@example.org"] for name in told]
    link = f"http://testserver/admin/games/report/{Report.objects.get().pk}/change/"
    assert all(link in sent.body for sent in mailoutbox)


def test_the_same_report_sent_again_is_filed_once(ana, ben):
    for _time in range(2):
        browser(ana).post("/players/Ben/report/", {"about": "name", "reason": "Rude"})
    assert Report.objects.count() == 1


def test_a_report_or_block_from_the_lobby_goes_to_the_person_whatever_they_are_called_by_then(ana, guest):
    client, lobby = browser(ana), open_lobby(ana, guest)
    link = re.search(r'id="report-member-\d+"[^>]*href="([^"]+)"', client.get(lobby.get_absolute_url()).text)[
        1
    ]
    sign_up(browser(guest), "Reformed")
    User.objects.create_user("Guest")
    assert (
        client.post(link, {"about": "name", "reason": "Rude", "block": "on"}).url == lobby.get_absolute_url()
    )
    assert Report.objects.get().accused == ana.blocks.get().blocked == guest
    assert client.get(f"/players/{guest.pk}:forged/report/").status_code == 404


def test_a_title_is_reported_as_it_was_shown(ana, ben):
    lobby, reporter = open_lobby(ana, ben), browser(ben)
    Lobby.objects.update(title="Vilain titre")
    address = f"/players/Ana/report/?table={lobby.slug}&title"
    shown = reporter.get(address).context["title_shown"]
    Lobby.objects.update(title="Gentil")
    reporter.post(address, {"about": "title", "reason": "Rude", "title_shown": shown})
    assert Report.objects.get().title == "Vilain titre"
