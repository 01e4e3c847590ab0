import csv
import io
import re
import zoneinfo
from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import BlockedWord, User
from accounts.person_keys import person_key
from games.models import Game, Report, Tournament
from games.moderation import actions
from games.people import holdings
from games.tournaments import entrants, organising
from games.tournaments.state import load_tournament
from tests.support.cast import HTMX, browser, play_out, refused, table_of, text_of
from tests.support.events import event_of, games_of, play_heat, pupils, reread, started
from tests.support.groups import connect_tv

FORM = {"title": "5e année", "heats": 3, "minutes": 8, "preset": "suit-only", "length": 3, "timer": 30}


def rename(event, organiser, user, name):
    form = {"person": person_key(user), "name": name}
    return browser(organiser).post(f"{event.get_absolute_url()}players/", form, headers=HTMX)


def names_in_standings(event):
    return sorted(one.entry.name for one in load_tournament(reread(event)).standings)


@pytest.fixture
def no_system_time_zones():
    """As on Windows or a slim image."""
    zoneinfo.reset_tzpath([])
    zoneinfo.ZoneInfo.clear_cache(only_keys=["Asia/Tokyo"])
    yield
    zoneinfo.reset_tzpath()


@pytest.mark.usefixtures("no_system_time_zones")
def test_an_account_makes_one_at_a_time_in_its_own_zone_and_a_guest_is_sent_to_sign_up(ana, guest):
    assert browser(guest).get("/events/new/").url == "/accounts/signup/?next=/events/new/"
    client, day = browser(ana), (timezone.now() + timedelta(days=9)).date()
    assert "about 42 min in all" in text_of(client.get("/events/new/"))
    form = FORM | {"starts_at": f"{day}T19:00", "time_zone": "Asia/Tokyo", "phrases_only": "on"}
    assert client.post("/events/new/", form).url == client.post("/events/new/", form).url
    event = Tournament.objects.get()
    assert event.starts_at == datetime(day.year, day.month, day.day, 10, tzinfo=UTC)
    assert (event.game_seconds, event.phrases_only, event.entries.count()) == (480, True, 0)
    assert "5e année" in client.get("/").text


@pytest.mark.parametrize(
    ("wrong", "error"),
    [
        ({"starts_at": "2020-01-01T10:00", "time_zone": ""}, "next twelve months"),
        ({"starts_at": "2020-01-01T10:00", "time_zone": "../x"}, "“../x”, is unknown"),
        ({"title": "\u200b"}, "is required"),
        ({"minutes": 61}, "less than or equal to 60"),
        ({"timer": "none"}, "valid choice"),
        ({"title": "Zut"}, "not allowed here"),
        ({"group": 1}, "valid choice"),
    ],
)
def test_a_wrong_option_is_named_and_the_rest_is_kept(ana, wrong, error):
    BlockedWord.objects.create(word="zut")
    page = browser(ana).post("/events/new/", FORM | wrong)
    assert (error in text_of(page), 'value="3"' in page.text, Tournament.objects.exists()) == (
        True,
        True,
        False,
    )


@pytest.mark.slow
def test_a_class_of_thirty_behind_one_address_enters_by_the_code(ana):
    event = event_of(ana)
    for number in range(30):
        pupil = browser()
        link = pupil.post("/join/", {"code": event.code.lower()}).url
        assert "You are in" in text_of(
            pupil.post(link, {"name": f"Élève {chr(97 + number % 26)}{number}"}, follow=True)
        )
    assert "30 players are here" in text_of(browser(ana).get(link))
    assert "Élève a0 is already here. Is that you?" in text_of(browser().post(link, {"name": "eleve a0"}))


def test_the_201st_is_refused_and_no_guest_is_made(ana, ben, monkeypatch):
    monkeypatch.setattr(entrants, "MOST_ENTRANTS", 1)
    answer = browser().post(event_of(ana, ben).get_absolute_url(), {"name": "Tard"}, follow=True)
    assert ("at most 1 players" in text_of(answer), User.objects.count()) == (True, 2)


def test_a_private_event_is_seen_by_its_entrants_organiser_and_display_alone(ana, ben, cleo, stranger):
    event, tv = started(ana, ben, *pupils(1)), browser()
    play_out(games_of(event)[0])
    entrants.enter(event.pk, cleo)
    connect_tv(tv, event, ana)
    url, table = event.get_absolute_url(), Game.objects.get().get_absolute_url()
    pages = [
        url,
        f"{url}poll/",
        f"{url}standings/",
        f"{url}projector/",
        f"{url}projector/poll/",
        table,
        f"{table}poll/",
    ]
    for person, sees in ((ana, True), (cleo, True), (stranger, False), (None, False)):
        html = [browser(person).get(page).text for page in pages]
        assert ["Ben" in one for one in html] == [sees] * len(pages)
        assert not any('id="hand"' in one for one in html)
    shown = tv.get("/tv/").text
    assert ("Ben" in shown, table in shown) == (True, False)


def test_a_new_name_holds_in_the_event_and_nowhere_else(ana, ben, cleo):
    event = started(ana, ben, cleo)
    [game] = games_of(event)
    assert "2 to 30 characters" in rename(event, ana, ben, " ").text
    rename(event, ana, ben, "CLÉO")
    browser(ben).post("/accounts/name/", {"display_name": "Rigolo"})
    assert {player.name for player in table_of(game).players} == {"Cléo", "CLÉO 2", "Castor"}
    play_out(game)
    assert names_in_standings(event) == ["CLÉO 2", "Cléo"]


def test_withdrawing_gives_the_seat_to_a_bot_and_it_can_be_taken_back(ana, ben, cleo):
    event = started(ana, ben, cleo)
    [game], client = games_of(event), browser(ben)
    seat = table_of(game).seat_of(ben.pk)
    assert "You are sitting out" in text_of(client.post(f"{event.get_absolute_url()}withdraw/", follow=True))
    assert table_of(game).players[seat].stand_in
    assert client.post(event.get_absolute_url()).url == game.get_absolute_url()
    assert not table_of(game).players[seat].stand_in


def test_results_outlast_a_merge_a_reset_name_and_deleted_accounts(
    ana, ben, cleo, guest, stranger, moderator
):
    event = started(ana, ben, cleo, guest)
    play_heat(event)
    before = [(one.entry.pk, one.points) for one in load_tournament(reread(event)).standings]
    holdings.merge(guest, stranger)
    actions.reset_name(moderator, cleo, "Rude")
    assert browser(stranger).post("/accounts/data.json").json()["events_entered"][0]["event"] == "Le tournoi"
    for person in (ben, ana):
        holdings.delete(person)
    assert [(one.entry.pk, one.points) for one in load_tournament(reread(event)).standings] == before
    assert names_in_standings(event) == ["", "Guest", cleo.display_name]
    page = text_of(browser(stranger).get(event.get_absolute_url()))
    assert [word for word in ("Ben", "Cléo", "Le tournoi") if word in page] == []


@pytest.mark.parametrize(("language", "heading"), [("en", "Player"), ("fr", "Joueur")])
def test_the_standings_open_in_excel_with_accents_and_no_formula(ana, language, heading):
    names = ["=1+1", "@Zoé", 'Léa "la pro"; 😊']
    event = started(
        ana, *(User.objects.create_user(f"u{n}", display_name=name) for n, name in enumerate(names))
    )
    play_heat(event)
    file = browser(ana).get(f"{event.get_absolute_url()}standings.csv", headers={"Accept-Language": language})
    assert file.content[:2] == b"\xff\xfe"
    first, *rows = csv.reader(io.StringIO(file.content.decode("utf-16"), newline=""), dialect="excel-tab")
    assert (first[1], {row[1] for row in rows}) == (heading, {'="=1+1"', '="@Zoé"', names[2]})
    assert sum(int(row[2]) for row in rows) == 90


def test_the_owner_schedules_a_public_event_for_the_front_page_with_a_calendar_file(owner, moderator):
    start = timezone.localtime() + timedelta(days=2)
    name = "Mardi, soirée; d’été à l’érablière 😊😊😊😊😊"
    form = {"name": name, "starts_at_0": f"{start:%Y-%m-%d}", "starts_at_1": "19:00", "weekly": "on"}
    form |= {"heats": 4, "minutes": 10, "preset": "suit-or-rank", "length": 3}
    assert browser(moderator).post("/admin/games/tournament/add/", form).status_code == 403
    assert browser(owner).post("/admin/games/tournament/add/", form).status_code == 302
    event = Tournament.objects.get(public=True, weekly=True, game_seconds=600)
    home, end = browser().get("/").text, event.starts_at + timedelta(minutes=42)
    assert f'<time datetime="{start:%Y-%m-%d}T19:00:00-0' in home
    lines = (
        browser()
        .get(re.search(r'/events/[^"]+\.ics', browser().get("/play/").text)[0])
        .content.split(b"\r\n")
    )
    assert max(map(len, lines)) <= 75
    text = b"\n".join(lines).replace(b"\n ", b"").decode()
    assert f"DTSTART:{event.starts_at:%Y%m%dT%H%M%S}Z\nDTEND:{end:%Y%m%dT%H%M%S}Z" in text
    assert "SUMMARY:Crazy 8 · " + name.replace(",", "\\,").replace(";", "\\;") in text


def test_a_name_is_reported_and_reset_and_a_moderator_ends_an_event(ana, ben, moderator):
    event, staff = started(ana, ben), browser(moderator)
    browser(ben).post(f"/players/Ana/report/?event={event.slug}&title", {"about": "event", "reason": "Rude"})
    report = Report.objects.get(title="Le tournoi")
    decision = {"action": "reset_event", "hours": "24", "reason": "Rude", "shown": report.pk}
    staff.post(f"/admin/games/report/{report.pk}/change/", decision)
    actions.end_event(moderator, event, "Rude")
    assert (reread(event).name, reread(event).is_over) == ("", True)
    html = (
        staff.get("/admin/games/tournament/").text
        + staff.get(f"/admin/games/tournament/{event.pk}/change/").text
    )
    assert (event.slug in html, event.code in html) == (False, False)


def test_its_page_takes_as_many_queries_for_40_as_for_4(ana):
    client, counts, players = browser(ana), [], pupils(40)
    client.get("/")
    for size in (4, 40):
        event = started(ana, *players[:size], name=str(size))
        organising.set_paused(event.pk, ana, True)
        with CaptureQueriesContext(connection) as queries:
            client.get(event.get_absolute_url())
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_guests_points_join_an_account_that_had_entered_too(ana, ben, cleo, guest):
    event = started(ana, ben, guest)
    play_heat(event)
    entrants.enter(event.pk, cleo)
    [earned] = [one.by_heat for one in load_tournament(reread(event)).standings if one.entry.user == guest]
    holdings.merge(guest, cleo)
    by_name = {one.entry.name: one.by_heat for one in load_tournament(reread(event)).standings}
    assert (by_name.keys(), by_name["Cléo"]) == ({"Ben", "Cléo"}, earned)


def test_withdrawing_while_logged_out_asks_for_a_login(ana, ben):
    answer = browser().post(f"{event_of(ana, ben).get_absolute_url()}withdraw/")
    assert (answer.status_code, "Log in first" in answer.text) == (403, True)


def test_guests_who_withdraw_or_wander_off_do_not_keep_a_public_event_full(owner, ben, cleo, monkeypatch):
    monkeypatch.setattr(entrants, "MOST_ENTRANTS", 2)
    *quitters, wanderer = pupils(3)
    event = event_of(owner, *quitters, public=True)
    for guest in quitters:
        entrants.withdraw(event.pk, guest)
    for person in (wanderer, ben):
        entrants.enter(event.pk, person)
    with refused("full"):
        entrants.enter(event.pk, cleo)
    User.objects.update(last_seen=timezone.now() - timedelta(minutes=6))
    entrants.enter(event.pk, cleo)
    assert [entry.user for entry in event.entries.all()] == [ben, cleo]
    assert "filled up while you were away" in text_of(browser(wanderer).get("/"))
