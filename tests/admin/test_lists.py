import pytest
from django.contrib import admin
from django.urls import reverse

from accounts.models import BlockedWord, Invitation, User
from games.models import Lobby
from games.moderation import actions, reports
from games.people import programs, vouching
from tests.support.cast import browser, finished_game, start_game, text_of
from tests.support.events import event_of
from tests.support.groups import group_of
from tests.views.test_every_route import assert_strict

MODELS = {model._meta.label_lower: model for model in admin.site._registry}


def list_of(label):
    return reverse(f"admin:{label.replace('.', '_')}_changelist")


def test_every_list_search_and_detail_page_renders(report, owner, ben, guest):
    actions.mute(owner, ben, "Insults", None)
    BlockedWord.objects.create(word="word")
    Invitation.objects.create()
    vouching.ask(group_of(ben, guest), guest)
    event_of(ben)
    programs.create(owner, "Deep 8")
    ben.emailaddress_set.create(email="ben@example.org")
    client = browser(owner)
    for label, model in MODELS.items():
        row = f"{list_of(label)}{model.objects.first().pk}/"
        for path in (list_of(label), list_of(label) + "?q=é'%25", row + "change/", row + "history/"):
            page = client.get(path)
            assert page.status_code == 200, path
            assert_strict(page)


def test_odd_addresses_are_turned_away(report, moderator):
    client, huge = browser(moderator), "9" * 30
    for label in ("accounts.user", "games.game", "games.move", "games.report"):
        for rest in (
            f"?p={huge}&o=x.-99",
            f"?game={huge}",
            "?game=x",
            "?open=x",
            "x/change/",
            f"{huge}/change/",
        ):
            assert client.get(list_of(label) + rest).status_code < 500
    for pk in ("x", huge):
        answer = client.post(list_of("games.game"), {"action": "end_game", "_selected_action": pk})
        assert answer.status_code == 400


@pytest.mark.parametrize("label", ["games.lobby", "games.game", "games.move"])
def test_tables_are_found_by_player_title_or_identifier(label, cleo, ana, ben, moderator):
    wanted, _other = finished_game(ana, cleo), finished_game(ben)
    Lobby.objects.filter(pk=wanted.pk).update(title="Tuesday night")
    client = browser(moderator)
    for term in ("CLEO", "tuesday", wanted.lobby.slug):
        rows = client.get(list_of(label), {"q": term}).context["cl"].result_list
        assert {getattr(row, "game_id", row.pk) for row in rows} == {wanted.pk}


@pytest.mark.parametrize("label", ["accounts.user", "accounts.sanction", "games.chatmessage", "games.report"])
def test_a_name_is_found_in_any_spelling(label, ana, cleo, moderator):
    game = start_game(ana, cleo)
    for accuser, accused in [(ana, cleo), (cleo, ana)]:
        game.lobby.messages.create(author=accused, text="Hello")
        reports.file_report(accuser, accused, "name", "Rude", None, None)
        actions.warn(moderator, accused, "Rude")
    assert browser(moderator).get(list_of(label), {"q": "CLEO"}).context["cl"].result_count == 1


def test_filters_and_the_link_to_a_games_moves(report, game, ana, moderator):
    finished_game(ana)
    client = browser(moderator)
    for label, query, count in [
        ("accounts.user", {"is_guest__exact": 1}, 1),
        ("games.game", {"status__exact": "won"}, 1),
        ("games.lobby", {"public__exact": 0}, 1),
        ("games.move", {"game": game.pk}, game.move_count),
        ("games.report", {"open": 1}, 1),
        ("games.report", {"open": 0}, 0),
    ]:
        assert client.get(list_of(label), query).context["cl"].result_count == count


def test_the_front_page_shows_reports_games_and_who_is_online(report, ana, ben, guest, moderator):
    reports.file_report(guest, ben, "name", "Rude", None, None)
    User.objects.exclude(pk__in=[ana.pk, moderator.pk]).update(last_seen="2020-01-01T00:00Z")
    page = text_of(browser(moderator).get("/admin/"))
    assert "Open reports (2) Ben · 2 reports Live games (1) Ana, Ben, Guest Online (2) Maude Ana" in page


def test_the_owner_makes_a_moderator_and_an_invitation(owner, ana, moderator):
    client = browser(owner)
    rights = {"is_active": "on", "is_staff": "on", "groups": moderator.groups.get().pk}
    assert client.post(f"/admin/accounts/user/{ana.pk}/change/", rights).status_code == 302
    assert browser(ana).get("/admin/games/report/").status_code == 200
    page = client.post("/admin/accounts/invitation/add/", {"uses_left": 30}, follow=True)
    assert f"http://testserver{Invitation.objects.get().path}" in text_of(page)
