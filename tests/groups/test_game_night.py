"""A group plans an evening, everyone who comes plays, and real cards count."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
from dateutil.rrule import rrulestr
from django.utils import timezone

from accounts.models import User
from accounts.person_keys import person_key
from games.groups import membership, nights, real_cards, tables
from games.lobbies import hosting, presence, start
from games.lobbies import membership as lobbies
from games.models import Game, GameNight, Lobby
from games.people import holdings
from games.results import points
from tests.results.test_worth import totals
from tests.support.cast import HTMX, browser, go_away, play_out, refused, run_duties, table_of, text_of
from tests.support.events import pupils
from tests.support.groups import group_of, played_in
from tests.support.visitor import Screen

PARIS = ZoneInfo("Europe/Paris")


@pytest.fixture
def group(ana, ben, cleo):
    return group_of(ana, ben, cleo)


def tomorrow():
    return timezone.now().replace(second=0, microsecond=0) + timedelta(days=1)


def page_of(user, place):
    return text_of(browser(user).get(place.get_absolute_url(), follow=True))


def kinds_told(user):
    return list(user.notices.values_list("kind", flat=True))


def calendar_of(user, night):
    answer = browser(user).get(f"/groups/{night.group_id}/nights/{night.pk}/night.ics")
    return icalendar.Calendar.from_ical(answer.content)


def test_at_the_time_the_table_opens_and_calls_those_who_said_yes(group, ana, ben, cleo):
    night = nights.propose(group.pk, ana, tomorrow(), weekly=True)
    assert nights.propose(group.pk, ana, night.starts_at, weekly=True) == night
    assert kinds_told(ben) == ["night_planned"]
    for person, is_coming in ((ben, False), (ben, True), (cleo, False)):
        nights.answer(group.pk, night.pk, person, is_coming)
    assert "Coming: Ana, Ben Not coming: Cléo" in page_of(cleo, group)

    GameNight.objects.update(starts_at=timezone.now() + timedelta(minutes=10))
    run_duties()
    assert (kinds_told(ben), kinds_told(cleo)) == (["night_soon"], [])
    GameNight.objects.update(starts_at=(now := timezone.now()))
    run_duties(), run_duties()
    lobby, following = Lobby.objects.get(), GameNight.objects.get(ended_at=None)
    assert (kinds_told(ana), kinds_told(ben), kinds_told(cleo)) == (["table_opened"], ["table_opened"], [])
    assert (following.local_start - timezone.localtime(now), following.answers.count()) == (
        timedelta(weeks=1),
        0,
    )

    assert tables.go_to_table(group.pk, ben) == lobby
    assert "Still to come: Ana " in page_of(ben, lobby)
    assert Lobby.objects.get().host == ben
    with refused("night_over"):
        nights.answer(group.pk, night.pk, cleo, True)


def test_a_night_that_passed_while_the_site_was_off_opens_nothing_and_comes_back(group, ana):
    nights.propose(group.pk, ana, timezone.now() - timedelta(days=20), weekly=True)
    run_duties()
    ahead = GameNight.objects.get(ended_at=None).starts_at - timezone.now()
    assert (Lobby.objects.count(), round(ahead / timedelta(days=1))) == (0, 1)


def test_the_usual_evening_keeps_its_hour_when_the_clocks_change(group, ana, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 3, 15, tzinfo=UTC))
    fields = {"starts_at": "2027-03-21T19:00", "time_zone": "Europe/Paris", "weekly": "on"}
    assert browser(ana).post(f"/groups/{group.pk}/nights/new/", fields).status_code == 302
    night = GameNight.objects.get()
    calendar = calendar_of(ana, night)
    [entry], [zone] = calendar.events, calendar.timezones
    by_the_file = entry.start.replace(tzinfo=zone.to_tz(lookup_tzid=False))
    repeats = rrulestr(entry["rrule"].to_ical().decode(), dtstart=by_the_file)
    assert [one.astimezone(UTC).hour for one in repeats[:3]] == [18, 17, 17]

    nights.cancel(group.pk, night.pk, ana)
    following, [later] = GameNight.objects.get(ended_at=None), calendar_of(ana, night).events
    assert following.starts_at == later.start == datetime(2027, 3, 28, 19, tzinfo=PARIS)
    assert (later.uid, later.sequence > entry.sequence, later.status) == (entry.uid, True, "CONFIRMED")
    nights.cancel(group.pk, following.pk, ana, for_good=True)
    assert calendar_of(ana, night).events[0].status == "CANCELLED"
    assert not GameNight.objects.filter(ended_at=None).exists()


def test_any_member_proposes_and_only_they_or_an_organiser_change_it(group, ana, ben, cleo):
    with refused("not_organiser"):
        nights.propose(group.pk, ben, tomorrow(), weekly=True)
    night = nights.propose(group.pk, ben, tomorrow())
    nights.answer(group.pk, night.pk, cleo, True)
    with refused("not_organiser"):
        nights.cancel(group.pk, night.pk, cleo)
    nights.change(group.pk, night.pk, ben, tomorrow() + timedelta(hours=1))
    assert (kinds_told(ana), kinds_told(ben), kinds_told(cleo)) == (["night_planned"], [], ["night_moved"])
    nights.cancel(group.pk, night.pk, ana)
    assert (kinds_told(ana), kinds_told(ben), kinds_told(cleo)) == ([], ["night_off"], ["night_off"])


@pytest.mark.parametrize(("people", "sizes"), [(6, [6]), (7, [3, 4]), (8, [4, 4]), (13, [4, 4, 5])])
def test_everyone_gathers_in_one_lobby_and_one_button_deals_even_tables(ana, people, sizes):
    everyone = [ana, *pupils(people - 1)]
    group = group_of(*everyone)
    [lobby] = {tables.go_to_table(group.pk, person) for person in everyone}
    lobbies.share_device(lobby.pk, *everyone[-2:])
    hosting.change_options(lobby.pk, ana, size=6, turn_seconds=60)
    assert ("Start 2 tables (4+4)" in page_of(ana, lobby)) == (people == 8)
    assert start.start(lobby.pk, ana) == start.start(lobby.pk, ana)

    assert sorted(game.seats.count() for game in Game.objects.all()) == sizes
    assert set(Lobby.objects.values_list("group", "turn_seconds")) == {(group.pk, 60)}
    assert len(set(Lobby.objects.values_list("secret"))) == len(sizes)
    assert everyone[-1].seats.get().game == everyone[-2].seats.get().game
    for person in everyone:
        landed = browser(person).get(lobby.get_absolute_url(), follow=True).wsgi_request.path
        assert landed == person.seats.get().game.get_absolute_url()


def test_a_couple_plays_on_one_tablet_and_a_page_holds_one_hand(group, ana, ben):
    lobby, tablet = tables.go_to_table(group.pk, ana), browser(ana)
    path = lobby.get_absolute_url()
    tables.go_to_table(group.pk, ben)
    for name, said in (("Papa", "Shared device"), ("Ben", "already a member"), ("Mamie", "two players")):
        assert said in text_of(tablet.post(f"{path}together/", {"name": name}, follow=True))
    assert "no longer signed in" in text_of(
        tablet.post(f"{path}together/", {"person": person_key(ben)}, follow=True)
    )
    papa = User.objects.get(is_guest=True)
    game = start.start(lobby.pk, ana)

    game.seats.update(seen_at=timezone.now() - timedelta(minutes=1))
    presence.mark_seen({(game.pk, ana.pk)})
    go_away(game)
    assert [player.user_id for player in table_of(game).players if player.away] == [ben.pk]

    for person, other in ((papa, ana), (papa, ana), (ana, papa)):
        page = tablet.post(
            "/accounts/switch/", {"person": person_key(person), "table": lobby.slug}, follow=True
        )
        table = table_of(game)
        assert sorted(Screen(page.text).hand) == sorted(table.state.hands[table.seat_of(person.pk)])
        assert f"Pass the device to {other}." in text_of(page)
    assert "Pass the device" not in page_of(ben, lobby)

    play_out(game)
    tablet.post("/accounts/switch/", {"person": person_key(papa)})
    again = tablet.post(f"{path}rematch/").url
    rematch = Lobby.objects.get(is_rematch=True)
    assert ({member.user for member in rematch.members.all()}, rematch.host) == ({ana, papa}, papa)
    tablet.post(f"{again}leave/")
    assert not rematch.members.exists()


def test_a_lost_answer_does_not_strand_the_second_player_of_a_tablet(group, ana):
    lobby, tablet = tables.go_to_table(group.pk, ana), browser(ana)
    for _try in range(2):
        tablet.cookies.pop("other_sessions", None)
        tablet.post(f"{lobby.get_absolute_url()}together/", {"name": "Papa"})
    start.start(lobby.pk, ana, fill_to=3)
    assert "Pass the device to Papa." in text_of(tablet.get(lobby.get_absolute_url()))


def test_a_night_that_nobody_answered_calls_everyone_when_one_sits_and_outlasts_their_leaving(
    group, ana, ben
):
    nights.propose(group.pk, ana, timezone.now(), weekly=True).answers.all().delete()
    run_duties()
    assert kinds_told(ben) == []
    lobbies.leave((lobby := tables.go_to_table(group.pk, ana)).pk, ana)
    assert (kinds_told(ben), tables.go_to_table(group.pk, ben)) == (["table_opened"], lobby)
    GameNight.objects.filter(ended_at=None).update(starts_at=tomorrow())
    run_duties(), run_duties()
    assert kinds_told(ben) == ["night_planned"]


def test_tables_that_were_dealt_together_gather_again_for_the_rematch(ana):
    group = group_of(*(everyone := [ana, *pupils(6)]))
    [lobby] = {tables.go_to_table(group.pk, person) for person in everyone}
    start.start(lobby.pk, ana)
    for game in Game.objects.all():
        play_out(game)
    assert len({tables.play_again(person.seats.get().game.lobby, person) for person in everyone}) == 1


def test_a_game_with_real_cards_counts_once_says_who_noted_it_and_can_be_undone(group, ana, ben, cleo, guest):
    membership.join(group.pk, guest, group.invite)
    order = {"order": " ".join(map(person_key, (cleo, ana, ben)))}
    assert browser(ben).post(f"/groups/{group.pk}/real-cards/", order).status_code == 302
    assert "Ben has just noted that game" in browser(ana).post(f"/groups/{group.pk}/real-cards/", order).text
    assert totals(group) == {cleo.pk: 60, ana.pk: 30, ben.pk: 0}
    assert points.before(tables.go_to_table(group.pk, ana))[cleo.pk] == 60
    assert "game_noted" in kinds_told(cleo)
    history = text_of(browser(guest).get(f"/groups/{group.pk}/history/"))
    assert ("With real cards. Noted by Ben." in history, "Undo" in history) == (True, False)

    undo = f"/groups/{group.pk}/real-cards/{group.noted_games.get().pk}/undo/"
    assert [browser(one).post(undo, headers=HTMX).status_code for one in (guest, cleo, cleo)] == [
        403,
        200,
        200,
    ]
    assert (totals(group), "game_noted" in kinds_told(cleo)) == ({}, False)
    assert kinds_told(ana) == ["noted_undone"]


def test_a_finishing_order_needs_two_members_each_once(group, ana, ben, stranger):
    for finishers, code in (([ana], "order"), ([ana, ben, ana], "order"), ([ana, stranger], "not_member")):
        with refused(code):
            real_cards.note(group.pk, ana, [one.pk for one in finishers])


def test_real_cards_follow_a_person_and_take_their_place_in_the_history(
    group, ana, ben, guest, stranger, monkeypatch
):
    monkeypatch.setattr("games.groups.web.history_page.GAMES_A_PAGE", 1)
    membership.join(group.pk, guest, group.invite)
    real_cards.note(group.pk, guest, [guest.pk, ana.pk])
    played_in(group, ana, ben)
    second = played_in(group, ana, ben)
    real_cards.note(group.pk, ana, [ana.pk, ben.pk])
    holdings.merge(guest, stranger)
    assert totals(group)[stranger.pk] == 60
    pages = [
        browser(ana).get(f"/groups/{group.pk}/history/{query}").context["games"]
        for query in ("", f"?before={second.pk}")
    ]
    assert [[game.noted_by for game in page] for page in pages] == [["Ana", ""], ["", "Stranger"]]
