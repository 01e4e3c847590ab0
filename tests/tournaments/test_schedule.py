"""An event's start, its changes and its end say what happened, to everyone concerned."""

from datetime import UTC, datetime, timedelta
from unittest.mock import ANY

import icalendar
import pytest
from django.utils import timezone

from accounts.models import User
from games.groups import membership
from games.models import Seat, Tournament
from games.tournaments import entrants, organising
from games.tournaments.state import load_tournament
from games.tournaments.web.screens import ProjectorScreen
from tests.support.cast import browser, go_away, play_out, text_of
from tests.support.events import event_of, games_of, play_heat, pupils, reread, started
from tests.support.groups import QUICK, group_of
from tests.tournaments.test_running import LONG, ids, seated_in

FORM = {"title": "Le tournoi", "heats": 2, "minutes": 10, "timer": 30, "preset": "suit-only", "length": 3}


def next_week():
    return timezone.now().replace(microsecond=0) + timedelta(days=7)


def save(organiser, event, **changes):
    """Sends the form back as it was shown, with these changes."""
    client, path = browser(organiser), f"{event.get_absolute_url()}options/"
    form = client.get(path).context["form"]
    shown = {field.name: field.value() for field in form if field.value() not in (None, "")}
    if "starts_at" in shown:
        shown["starts_at"] = f"{shown['starts_at']:%Y-%m-%dT%H:%M}"
    return client.post(path, shown | changes)


def calendar_entry(event):
    [entry] = icalendar.Calendar.from_ical(
        browser().get(f"{event.get_absolute_url()}event.ics").content
    ).events
    return entry


def ranked(event):
    return [one.entry.user for one in load_tournament(reread(event)).standings]


def test_an_event_that_is_ended_just_after_the_deal_has_no_winner(ana):
    event = started(ana, *pupils(4), **LONG)
    play_out(games_of(event)[0], moves=2)
    organising.end(event.pk, ana)
    assert (ranked(event), set(Seat.objects.values_list("points", "unscored"))) == ([], {(0, "too_short")})
    assert "It ended before any game counted." in text_of(browser(ana).get(event.get_absolute_url()))


def test_a_heat_that_is_ended_early_counts_at_its_slower_tables_too(ana):
    event = started(ana, *pupils(8), **LONG)
    for game, moves in zip(games_of(event), (40, 8), strict=True):
        play_out(game, moves=moves)
    organising.end(event.pk, ana)
    assert len(ranked(event)) == 8


def test_a_room_that_puts_its_phones_away_before_the_end_keeps_its_points(ana):
    event = started(ana, *(players := pupils(4)), **LONG)
    play_out(game := games_of(event)[0], moves=40)
    go_away(game, *players)
    organising.end(event.pk, ana)
    assert sum(Seat.objects.values_list("points", flat=True)) == 120


def test_a_heat_in_which_one_person_played_scores_nothing(ana):
    event = started(ana, *(players := pupils(3)), **LONG)
    go_away(game := games_of(event)[0], *players[1:])
    play_out(game)
    assert set(Seat.objects.values_list("points", "unscored")) == {(0, "alone"), (0, "absent")}


def test_a_form_that_was_open_while_another_was_saved_changes_only_its_own_edit(ana):
    event = event_of(ana, starts_at=next_week())
    stale = browser(ana).get(f"{event.get_absolute_url()}options/").context["form"]
    as_shown = {"shown": stale.shown(), "starts_at": f"{stale['starts_at'].value():%Y-%m-%dT%H:%M}"}
    save(ana, event, starts_at=f"{timezone.now() + timedelta(days=20):%Y-%m-%d}T19:00", heats=7)
    moved_to = reread(event).starts_at
    save(ana, event, title="Autre nom", heats=event.heats, **as_shown)
    assert (reread(event).name, reread(event).starts_at, reread(event).heats) == ("Autre nom", moved_to, 7)


def test_a_late_start_waits_for_two_and_then_for_those_who_come_with_them(ana, run_for):
    first, second, *others = players = pupils(5)
    event = event_of(ana, starts_at=timezone.now())
    run_for(60)
    entrants.enter(event.pk, first)
    run_for(60)
    assert "It starts once two players are here." in text_of(browser(first).get(event.get_absolute_url()))
    entrants.enter(event.pk, second)
    run_for(3)
    for player in others:
        entrants.enter(event.pk, player)
    run_for(27)
    assert not games_of(event)
    run_for(3)
    assert seated_in(event, 1) == ids(players)


def test_an_event_to_which_one_person_comes_is_cancelled(ana, ben, run_for, wait):
    event = event_of(ana, ben, starts_at=timezone.now())
    wait(15 * 60)
    run_for(3)
    assert (reread(event).is_cancelled, ben.notices.get().kind) == (True, "cancelled")


def test_only_those_who_sat_down_are_ranked(ana):
    *came, never, late = pupils(5)
    event = started(ana, *came, never, heats=1, rules=QUICK | {"first_round": 2})
    go_away(games_of(event)[0], never)
    entrants.enter(event.pk, late)
    play_heat(event)
    assert ids(ranked(event)) == ids(came)
    spreadsheet = browser(ana).get(f"{event.get_absolute_url()}standings.csv").content.decode("utf-16")
    assert [str(one) in spreadsheet for one in (came[0], never, late)] == [True, False, False]


@pytest.mark.parametrize("players", [16, 44])
def test_joint_winners_all_stand_on_a_step(ana, players):
    people = [User.objects.create_user(f"p{n}", is_guest=True) for n in range(players)]
    event = started(ana, *people, heats=1)
    organising.end(event.pk, ana)
    for index in range(4):
        Seat.objects.filter(index=index).update(place=index + 1, points=60 - 20 * index, unscored="")
    page = browser(ana).get(f"{event.get_absolute_url()}projector/").text
    assert page.count('data-rank="1" class="on-step"') == page.count("on-step") == players / 4


def test_the_tv_names_everyone_who_is_waiting_with_the_latest_first(ana):
    people = [User.objects.create_user(f"p{n}", display_name=f"Name {n * 37}") for n in range(70)]
    event = event_of(ana, *people)
    names = dict(ProjectorScreen(event.slug).load().shared["present"].values)["names"]
    assert names == tuple(reread(event).entries.order_by("-pk").values_list("name", flat=True))


def test_moving_and_cancelling_tell_each_entrant_the_front_page_and_the_calendar(ana, ben):
    event, his = event_of(ana, ben, starts_at=next_week()), browser(ben)
    before = calendar_entry(event)
    for days in (1, 2):
        moved_to = timezone.localtime(next_week() + timedelta(days=days)).replace(hour=19, minute=0, second=0)
        assert save(ana, event, starts_at=f"{moved_to:%Y-%m-%dT%H:%M}").status_code == 302
    assert (ben.notices.get().moment, ana.notices.exists()) == (moved_to, False)
    assert "Le tournoi has moved:" in text_of(his.get("/rules/"))
    assert f'datetime="{moved_to.isoformat()}"' in his.get("/").text.partition('id="own_tables"')[2]
    after = calendar_entry(event)
    assert (after.uid, after.start, after.sequence > before.sequence) == (before.uid, moved_to, True)

    for _tap in range(2):
        organising.end(event.pk, ana)
    assert ben.notices.get().kind == "cancelled"
    assert "Le tournoi Cancelled" in text_of(his.get("/"))
    for client in (his, browser()):
        page = text_of(client.get(event.get_absolute_url()))
        assert ("This event is cancelled." in page, "is over" in page) == (True, False)
    last = calendar_entry(event)
    assert (last.status, last.sequence > after.sequence, ranked(event)) == ("CANCELLED", True, [])


def test_a_rename_changes_the_name_alone(ana, ben):
    group = group_of(ana, ben)
    event = event_of(ana, ben, group_id=group.pk, starts_at=timezone.now() - timedelta(minutes=2))
    membership.leave(group.pk, ana)
    ben.notices.all().delete()
    before = Tournament.objects.values().get()
    assert save(ana, event, title="La finale").status_code == 302
    assert Tournament.objects.values().get() == before | {
        "name": "La finale",
        "sequence": 1,
        "checked_at": ANY,
    }
    assert not ben.notices.exists()


def test_a_weekly_event_keeps_its_start(owner):
    event = event_of(owner, starts_at=next_week(), weekly=True, public=True)
    assert "A weekly event needs a start time." in text_of(save(owner, event, starts_at=""))
    assert reread(event).starts_at == event.starts_at


@pytest.mark.parametrize(
    ("typed", "stored"),
    [("2027-03-14T02:30", datetime(2027, 3, 14, 1, 30, tzinfo=UTC)), ("2027-03-28T02:30", None)],
)
def test_a_start_is_checked_against_the_organisers_own_clock_changes(ana, monkeypatch, typed, stored):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 1, 5, tzinfo=UTC))
    page = browser(ana).post("/events/new/", FORM | {"starts_at": typed, "time_zone": "Europe/Paris"})
    assert Tournament.objects.values_list("starts_at", flat=True).first() == stored
    assert ("The clocks change at that hour." in page.text) == (not stored)
