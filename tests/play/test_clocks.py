import time
from datetime import timedelta

import pytest
from django.utils import timezone

from games.live import outages
from games.lobbies import presence
from games.models import Career, Lobby
from games.play import commit
from games.play.table import TableEvent
from games.play.uptime import uptime
from tests.play.test_handlers import HANDS, log_of
from tests.support.cast import after, arrange_table, refused, run_duties, send, start_game, table_of

pytestmark = pytest.mark.usefixtures("wait")
DAY = 24 * 3600


@pytest.fixture
def game(ana, ben, cleo):
    game = start_game(ana, ben, cleo, timer=15)
    arrange_table(game, HANDS)
    return game


@pytest.fixture
def private(ana, ben, cleo):
    game = start_game(ana, ben, cleo, public=False, timer=None)
    arrange_table(game, HANDS)
    return game


def desert(seconds):
    Lobby.objects.update(seen_at=timezone.now() - timedelta(seconds=seconds))
    run_duties()


def test_a_timeout_ends_the_whole_turn_and_counts_once(game):
    arrange_table(game, ["2C 7H 5D", *HANDS[1:]])
    send(game, 0, "play", "2C")
    assert after(game, 14.9) is None
    table = after(game, 15)
    assert log_of(game)[1:] == [(1, verb, "timeout") for verb in ("draw", "draw", "pass")]
    assert (table.state.turn, len(table.state.hands[1]), table.players[1].timeouts) == (2, 6, 1)


def test_a_timeout_plays_when_the_rules_force_it(game):
    arrange_table(game, ["7C", *HANDS[1:]], stock="", rounds=(1, 8, 8))
    assert after(game, 15).status == "won"
    assert {by for *_, by in log_of(game)} == {"timeout"}


def test_two_timeouts_in_a_row_bring_a_stand_in(game, wait):
    def time_out():
        arrange_table(game, HANDS)
        wait(15)
        return after(game).players[0].stand_in

    assert not time_out()
    arrange_table(game, HANDS)
    send(game, 0, "play", "7C")
    assert [time_out(), time_out()] == [False, True]


def test_a_player_leaves_and_takes_the_seat_back(game):
    old_token = table_of(game).token
    send(game, 0, "leave")
    with refused("stand_in"):
        send(game, 0, "draw")
    send(game, 0, "come_back")
    assert send(game, 0, "draw", token=old_token) is None
    assert after(game, 1) is None
    send(game, 0, "leave")
    after(game, 1)
    assert log_of(game) == [(0, "play", "stand_in")]


def test_leaving_and_coming_back_wins_no_time(game, wait):
    deadline = table_of(game).deadline
    wait(14)
    send(game, 0, "leave")
    assert send(game, 0, "come_back").deadline == deadline


def test_another_seat_changing_hands_leaves_my_turn_alone(game):
    before = table_of(game)
    assert send(game, 1, "leave").token == before.token


def test_games_against_bots_alone_and_without_a_timer_wait(ana, private):
    for game in (start_game(ana, timer=15), private):
        assert after(game, DAY) is None


def test_without_a_timer_a_seat_goes_to_a_bot_once_a_nudge_is_unanswered(private, wait):
    wait(14)
    with refused("not_absent"):
        send(private, 1, "nudge", target=0)
    wait(60)
    for seat, verb, target in [(1, "hand_over", 0), (1, "nudge", 2), (0, "nudge", 0)]:
        with refused("not_absent"):
            send(private, seat, verb, target=target)
    assert send(private, 1, "nudge", target=0).feed[-1].event == TableEvent("nudged", 0)
    assert send(private, 2, "nudge", target=0) is None
    wait(14)
    with refused("not_absent"):
        send(private, 1, "hand_over", target=0)
    wait(1)
    with refused("not_absent"):
        send(private, 1, "hand_over", target=2)
    assert send(private, 1, "hand_over", target=0).players[0].stand_in


def test_a_nudge_counts_for_one_turn_only(private, wait):
    wait(15)
    send(private, 1, "nudge", target=0)
    turn = send(private, 0, "draw").state.turn
    wait(60)
    with refused("not_absent"):
        send(private, 0 if turn else 1, "hand_over", target=turn)


def test_someone_who_is_away_needs_no_nudge(private, wait):
    commit.change(private.pk, lambda table, now: table.with_player(0, away_since=now))
    wait(30)
    assert send(private, 1, "hand_over", target=0).players[0].stand_in


@pytest.mark.parametrize("verb", ["nudge", "hand_over"])
def test_a_timer_takes_the_place_of_both(game, verb):
    with refused("timed"):
        send(game, 1, verb, target=0)


def test_a_deserted_game_pauses_and_wakes_with_a_whole_turn(game, ben, wait):
    desert(29)
    assert table_of(game).status == "playing"
    desert(31)
    wait(3600)
    assert after(game) is None
    presence.mark_seen({(game.pk, ben.pk)})
    assert after(game, 14.9) is None
    assert after(game, 15).players[0].timeouts == 1


def test_a_deserted_game_is_abandoned_after_a_day_or_thirty(game, private):
    desert(61)
    for table, days in ((game, 1), (private, 30)):
        assert after(table, days * DAY - 1) is None
        assert after(table, days * DAY).status == "abandoned"
    assert not Career.objects.filter(games__gt=0).exists()


def test_an_outage_costs_nobody_a_turn_or_a_catch(game, wait):
    send(game, 0, "play", "7C 7H")
    wait(600)
    uptime.update("the site was frozen")
    assert after(game, 14.9).players[table_of(game).state.turn].timeouts == 0
    assert table_of(game).deadline == time.time() + 15
    with refused("grace"):
        send(game, 1, "catch", target=0)


def test_anyone_pauses_and_resumes_a_private_game(ana, ben, wait):
    game = start_game(ana, ben, public=False, timer=15)
    send(game, 1, "pause")
    wait(3600)
    presence.mark_seen({(game.pk, ben.pk)})
    assert after(game) is None
    with refused("paused"):
        send(game, 0, "draw")
    send(game, 0, "resume")
    assert after(game, 14.9) is None
    assert after(game, 15)


@pytest.mark.parametrize("verb", ["pause", "resume", "end", "play_on"])
def test_strangers_cannot_pause_or_end(game, verb):
    with refused("public"):
        send(game, 0, verb)


def test_ending_takes_everyone_and_keeps_the_standings(private):
    arrange_table(private, ["7C 7H", "6C", "KC 6H 6S"], rounds=(8, 8, 7))
    for seat, verb in [(0, "end"), (1, "end"), (2, "play_on"), (2, "end"), (1, "end")]:
        assert send(private, seat, verb).status == "playing"
    assert send(private, 0, "end").status == "agreed"
    assert [seat.place for seat in private.seats.all()] == [3, 2, 1]


def test_an_end_is_not_held_up_by_someone_who_has_timed_out(ana, ben):
    game = start_game(ana, ben, public=False, timer=15)
    send(game, 1, "end")
    for _ in range(2):
        arrange_table(game, HANDS)
        after(game, 15)
    assert table_of(game).status == "playing"  # leaving is no vote
    assert send(game, 1, "end").status == "agreed"


def test_setting_the_clock_back_an_hour_freezes_no_timer(game, wait):
    wait(-3600)
    outages.bring_back_future_waits(60)
    game.refresh_from_db()
    assert game.due_at == time.time() + 15
