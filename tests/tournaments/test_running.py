from dataclasses import asdict
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from accounts.models import Block
from games.engine import HouseRules, places
from games.groups.scoreboard import scoreboard_of
from games.models import Game, Seat, Tournament
from games.play import commit
from games.tournaments import added_time, conductor, entrants, organising
from games.tournaments.standings import Result, rank, results_of
from games.tournaments.state import load_tournament
from tests.support.cast import (
    HTMX,
    PASSWORD,
    after,
    browser,
    go_away,
    play_out,
    refused,
    run_duties,
    send,
    table_of,
    text_of,
)
from tests.support.databases import at_once
from tests.support.events import event_of, games_of, play_heat, pupils, reread, started
from tests.support.groups import group_of

LONG = {"rules": asdict(HouseRules()), "game_seconds": 60}


def seated_in(event, heat):
    return sorted(
        Seat.objects.filter(game__lobby__tournament=event, game__lobby__heat=heat, bot="").values_list(
            "user", flat=True
        )
    )


def ids(people):
    return sorted(person.pk for person in people)


def test_it_starts_on_time_and_finishes_with_nobody_organising(ana, run_for):
    players = pupils(9)
    event = event_of(ana, *players, starts_at=timezone.now() + timedelta(seconds=10))
    run_for(9)
    assert not games_of(event)
    run_for(1)
    assert [game.seats.count() for game in games_of(event)] == [5, 4]
    play_heat(event)
    run_for(29)
    assert (reread(event).status, games_of(event)) == ("break", [])
    run_for(1)
    play_heat(event)
    assert reread(event).is_over
    assert seated_in(event, 1) == seated_in(event, 2) == ids(players)
    assert sum(one.points for one in load_tournament(reread(event)).standings) == 2 * 9 * 30
    assert not Game.objects.filter(rated=True).exists()


def test_the_second_heat_seats_by_standing_and_keeps_blocked_people_apart(ana, run_for):
    players = pupils(16)
    Block.objects.create(blocker=players[0], blocked=players[1])
    event = started(ana, *players)
    play_heat(event)
    run_for(30)
    together = Game.objects.filter(seats__user=players[0]).filter(seats__user=players[1])
    assert not together.exists()
    points = {one.entry.pk: one.points for one in load_tournament(reread(event)).standings}
    totals = [sum(points[seat.entry_id] for seat in game.seats.all()) for game in games_of(event)]
    assert totals[0] >= totals[-1]


def test_a_sleeping_phone_is_seated_and_only_who_misses_a_whole_heat_sits_out_until_one_tap(ana, run_for):
    here, asleep, withdrawn, late = pupils(4)
    event = event_of(ana, here, asleep, withdrawn, heats=3)
    entrants.withdraw(event.pk, withdrawn)
    run_for(400, away=[asleep])
    organising.start(event.pk, ana)
    run_duties()
    [game] = games_of(event)
    assert (seated_in(event, 1), game.seats.count(), game.lobby.turn_seconds) == (ids([here, asleep]), 3, 30)
    assert game.seats.get(stand_in=True).user == asleep
    for person in (late, withdrawn):
        entrants.enter(event.pk, person)
    play_heat(event)
    run_for(30)
    assert seated_in(event, 2) == ids([here, withdrawn, late])

    phone = browser(asleep)
    page = phone.get("/rules/").text
    assert ("You missed a whole heat" in page, "Your game has started" in page) == (True, False)
    phone.post(asleep.notices.get().path, headers=HTMX)
    assert not asleep.notices.exists()
    play_heat(event)
    run_for(30)
    assert seated_in(event, 3) == ids([here, asleep, withdrawn, late])


def test_someone_on_another_page_is_called_to_their_table_and_takes_over_from_the_stand_in(ana, run_for):
    here, reader = pupils(2)
    event, phone = started(ana, here, reader), browser(reader)
    [game] = games_of(event)
    go_away(game, reader)
    assert 'data-notices="/notices/"' in phone.get("/rules/").text
    assert game.get_absolute_url() in phone.get("/notices/poll/").text
    assert game.seats.get(user=reader).stand_in
    phone.get(f"{game.get_absolute_url()}poll/")
    assert (game.seats.get(user=reader).stand_in, reader.notices.exists()) == (False, False)
    play_out(game, moves=20)
    go_away(game, reader)
    play_heat(event)
    run_for(30)
    assert seated_in(event, 2) == ids([here, reader])


@pytest.mark.parametrize("gap", [3600, -3600])
def test_a_jump_of_the_clock_just_before_start_leaves_nobody_out(ana, run_for, wait, gap):
    early, *others = players = pupils(3)
    event = event_of(ana, *others)
    wait(gap)
    entrants.enter(event.pk, early)
    organising.start(event.pk, ana)
    assert seated_in(event, 1) == ids(players)


@pytest.mark.slow
@pytest.mark.parametrize("organiser", ["stays away", "logs out", "is deleted"])
def test_when_i_say_passes_to_the_players(ana, run_for, organiser):
    players = pupils(2)
    event, hers = event_of(ana, *players), browser(ana)
    run_for(301)
    with refused("not_organiser"):
        organising.start(event.pk, players[0])
    if organiser == "stays away":
        run_for(301, away=[ana])
    else:
        hers.post(
            "/accounts/logout/" if organiser == "logs out" else "/accounts/delete/", {"password": PASSWORD}
        )
    assert "any player can start" in text_of(browser(players[0]).get(event.get_absolute_url()))
    organising.start(event.pk, players[0])
    assert seated_in(event, 1) == ids(players)


def test_time_up_places_by_the_rules_with_a_leaver_last(ana, run_for):
    players = pupils(4)
    event = started(ana, *players, **LONG)
    [game] = games_of(event)
    table = play_out(game, moves=30)
    by_the_rules = places(table.state)
    leader = by_the_rules.index(1)
    send(game, leader, "leave")
    run_for(60 + 60)
    seats = list(game.seats.all())
    assert (table_of(game).status, seats[leader].place) == ("time_up", 4)
    others = [seat for seat in seats if seat.index != leader]
    assert [seat.place for seat in others] == [
        1 + sum(by_the_rules[rival.index] < by_the_rules[seat.index] for rival in others) for seat in others
    ]
    assert [result.points for result in results_of(event) if result.entry_id == seats[leader].entry_id] == [0]


@pytest.mark.parametrize(("slow", "added"), [("the leader", 20), ("the last", 0)])
def test_time_that_a_leader_takes_is_added_to_the_game(ana, run_for, slow, added):
    event = started(ana, *pupils(4), **LONG)
    [game] = games_of(event)

    def play_until(wanted):
        """At no cost in time, until it is the turn of someone alone in first or last place."""
        while True:
            table = table_of(game)
            standing = places(table.state)
            if standing[table.state.turn] == wanted and standing.count(wanted) == 1 and not table.state.drew:
                return
            play_out(game, moves=table.move_count + 1)

    play_until(1 if slow == "the leader" else 4)
    run_for(25)
    play_out(game, moves=table_of(game).move_count + 1)
    play_until(4)
    run_for(35 + added - 1)
    assert not table_of(game).is_over
    run_for(2)
    assert table_of(game).status == "time_up"


def test_a_leader_who_stalls_until_the_game_has_doubled_places_last(ana, run_for, monkeypatch):
    monkeypatch.setattr(added_time, "places", lambda _state: (1, 2, 3, 4))  # however the cards fall
    event = started(ana, *pupils(4), **LONG)
    [game] = games_of(event)
    while not (table := table_of(game)).is_over:
        run_for(25 if table.state.turn == 0 else 0)
        play_out(game, moves=table.move_count + 1)
    assert (table.status, game.seats.get(index=0).place, Game.objects.get().lobby.added_seconds) == (
        "time_up",
        4,
        60,
    )


@pytest.mark.slow
@pytest.mark.parametrize("gap", [3600, -3600])
def test_an_outage_or_a_jump_of_the_clock_takes_no_time_and_makes_nobody_absent(ana, run_for, wait, gap):
    players = pupils(3)
    event = started(ana, *players, **LONG)
    run_for(21)
    wait(gap)
    run_duties(just_after_an_outage=True)
    assert reread(event).seconds_left(timezone.now().timestamp()) == 39
    play_heat(event)
    run_for(27)
    wait(gap)
    run_for(6, away=players)
    run_for(3)  # the next note of who is here
    assert seated_in(event, 2) == ids(players)


def test_the_organiser_pauses_and_adds_time_and_a_forgotten_pause_ends_by_itself(ana, run_for, monkeypatch):
    monkeypatch.setattr(conductor, "LONGEST_PAUSE", 100)
    event = started(ana, *pupils(7), **LONG)
    for _tap in range(2):
        organising.add_time(event.pk, ana, int(event.deadline))
        organising.set_paused(event.pk, ana, True)
    run_for(99)
    assert [table_of(game).status for game in games_of(event)] == ["paused"] * 2
    run_for(3)
    assert [table_of(game).status for game in games_of(event)] == ["playing"] * 2
    assert reread(event).seconds_left(timezone.now().timestamp()) == 180
    for game in games_of(event):
        play_out(game, moves=25)
    organising.end(event.pk, ana)
    assert (reread(event).is_over, len(results_of(event))) == (True, 7)


def test_players_cannot_pause_end_rematch_or_take_a_bots_seat(ana, ben, cleo):
    event = started(ana, ben, **LONG)
    [game] = games_of(event)
    entrants.enter(event.pk, cleo)
    for do in ("pause", "resume", "end"):
        with refused("event"):
            send(game, table_of(game).seat_of(ben.pk), do)
    browser(cleo).post(f"{game.get_absolute_url()}join/")
    assert table_of(game).seat_of(cleo.pk) is None
    while table_of(game).players[table_of(game).state.turn].bot:
        after(game, 10)
    assert table_of(game).deadline
    organising.end(event.pk, ana)
    for page in ("rematch/", "group/"):
        assert browser(ben).post(game.get_absolute_url() + page, headers=HTMX).status_code == 403


def test_a_deserted_table_does_not_hold_up_the_others(ana, run_for):
    players = pupils(6)
    event = started(ana, *players, **LONG)
    deserted, other = games_of(event)
    for game in (deserted, other):
        commit.change(game.pk, lambda table, _now: table._replace(status=Game.Status.IDLE))
    run_for(3, away=players)
    assert reread(event).status == "playing"  # the room may have lost its Wi-Fi
    go_away(deserted, *(seat.user for seat in deserted.seats.all()))
    commit.change(other.pk, lambda table, _now: table._replace(status=Game.Status.WON))
    run_for(3, away=players)
    assert (reread(event).status, table_of(deserted).status) == ("break", "time_up")
    theirs = deserted.seats.values_list("entry", flat=True)
    assert [result for result in results_of(event) if result.entry_id in theirs] == []


def test_ties_go_to_first_places_and_then_to_stronger_rivals(ana):
    a, b, c, d, *_never_came = entries = list(event_of(ana, *pupils(6)).entries.all())
    results = [
        *(Result(a.pk, heat, 30, False, (d.pk,)) for heat in (1, 2)),
        *(Result(b.pk, heat, 30, False, (c.pk,)) for heat in (1, 2)),
        Result(c.pk, 1, 60, True, ()),
        Result(d.pk, 1, 20, False, ()),
    ]
    assert [(one.rank, one.entry) for one in rank(entries, results)] == [
        (1, c),
        (2, b),
        (3, a),
        (4, d),
    ]


def test_a_weekly_event_that_nobody_attends_ends_and_keeps_its_hour_through_a_change_of_season(
    owner, monkeypatch
):
    toronto = ZoneInfo("America/Toronto")
    start = datetime(2026, 10, 27, 19, tzinfo=toronto)
    Tournament.objects.create(organiser=owner, public=True, weekly=True, starts_at=start)
    for minutes, count in ((14, 1), (16, 2), (17, 2)):
        now = start + timedelta(minutes=minutes)
        monkeypatch.setattr(timezone, "now", lambda now=now: now)
        monkeypatch.setattr(conductor.time, "time", now.timestamp)
        run_duties()
        assert Tournament.objects.count() == count
    assert Tournament.objects.get(ended_at=None).starts_at == datetime(2026, 11, 3, 19, tzinfo=toronto)


def test_a_groups_event_counts_there_and_makes_nobody_a_member(ana, ben, stranger):
    group = group_of(ana, ben)
    event = started(ana, ben, stranger, group_id=group.pk, heats=1)
    [game] = games_of(event)
    page = text_of(browser(ana).get(group.invitation_path))
    assert ("Le tournoi" in page, "Open tonight’s table" in page) == (True, True)
    html = browser(stranger).get(game.get_absolute_url()).text
    assert ('id="hand"' in html, group.invite in html) == (True, False)
    play_heat(event)
    assert (group.members.count(), ben.pk in [line.user_id for line in scoreboard_of(group).all_time]) == (
        2,
        True,
    )


@pytest.mark.locking
@pytest.mark.django_db(transaction=True)
def test_two_processes_and_the_organiser_deal_one_heat(ana):
    players = pupils(8)
    event = event_of(ana, *players, starts_at=timezone.now())
    assert at_once(run_duties, run_duties, lambda: organising.start(event.pk, ana)) == [None] * 3
    assert (reread(event).heat, seated_in(event, 1), Game.objects.count()) == (1, ids(players), 2)
