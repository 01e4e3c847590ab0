from dataclasses import asdict
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.analysis.players import player_stats
from games.engine import HouseRules
from games.engine.record import steps
from games.groups import membership, organising
from games.groups.scoreboard import scoreboard_of
from games.groups.state import load_group
from games.groups.web import history_screen
from games.lobbies import rematch, start
from games.models import Game, PlayerGroup, Seat
from games.people import holdings, removals
from games.play import storage
from games.results.worth import points_for
from tests.support.cast import browser, finished_game, play_out, refused, text_of
from tests.support.groups import group_of, played_in, result_in, start_in, store_worths


def hours_ago(hours):
    return timezone.now() - timedelta(hours=hours)


def board(group):
    return scoreboard_of(PlayerGroup.objects.get(pk=group.pk))


@pytest.mark.parametrize(
    ("places", "points"),
    [
        ([1, 2, 3], [60, 30, 0]),
        ([1, 2, 3, 4], [60, 40, 20, 0]),
        ([1, 2, 3, 4, 5, 6], [60, 48, 36, 24, 12, 0]),
        ([1, 2, 2, 4, 5], [60, 37.5, 37.5, 15, 0]),
        ([1, 1, 1], [30, 30, 30]),
    ],
)
def test_points_average_30_at_any_table(places, points):
    assert [points_for(place, places) for place in places] == points


def test_standings_for_tonight_the_season_and_all_time(group, ana, ben, guest):
    result_in(group, hours_ago(200), ben, ana, guest)
    organising.start_new_season(group.pk, ana)
    with refused("new_season"):  # a second tap
        organising.start_new_season(group.pk, ana)
    group.past_seasons.update(ended_at=hours_ago(100))
    result_in(group, hours_ago(16), guest, ben, None)
    result_in(group, hours_ago(7), ana, ben, guest)  # the evening goes on past any midnight
    result_in(group, hours_ago(2), ana, guest, None, ben, status=Game.Status.AGREED)
    result_in(group, hours_ago(1), ana, None, None)  # alone
    result_in(group, hours_ago(1), ben, ana, guest, status=Game.Status.ABANDONED)

    found = board(group)
    assert found.evening == ((ana.pk, 2, 1, 120), (guest.pk, 2, 0, 40), (ben.pk, 2, 0, 30))
    assert found.season == ((ana.pk, 2, 1, 120), (guest.pk, 3, 1, 100), (ben.pk, 3, 0, 60))
    assert found.all_time == ((ana.pk, 3, 1, 150), (ben.pk, 4, 1, 120), (guest.pk, 4, 1, 100))
    assert [(past.champions, past.points) for past in found.past_seasons] == [((ben.pk,), 60)]
    assert found.progress[guest.pk] == [0, 60, 60, 100]
    assert history_screen.duels_of(load_group(group), ben.pk) == [("Guest", 2, 2), ("Ana", 1, 2)]


def test_a_game_that_a_bot_finished_is_left_out_of_that_persons_score(group, ana, ben):
    game = result_in(group, hours_ago(1), ana, ben, None)
    game.seats.filter(user=ana).update(stand_in=True)
    game.moves.create(sequence=0, seat=0, verb="pass", by="player", at=0)
    store_worths(game)
    assert board(group).all_time == ((ben.pk, 1, 0, 30),)


def test_a_merged_guest_and_a_deleted_champion_leave_the_score_right(group, ana, ben, cleo, guest):
    result_in(group, hours_ago(3), ben, guest, ana)
    organising.start_new_season(group.pk, ana)
    assert board(group).all_time[1] == (guest.pk, 1, 0, 30)
    holdings.merge(guest, cleo)
    assert board(group).all_time[1] == (cleo.pk, 1, 0, 30)

    holdings.delete(ben)
    for _reading in ("from the cache", "afresh"):
        page = text_of(browser(ana).get(f"/groups/{group.pk}/history/"))
        assert "A former member 60 points" in page
        assert "1 Cléo 1 game · 0 wins 30" in text_of(browser(ana).get(group.invitation_path))
        PlayerGroup.objects.update(seats_moved=99)


def test_a_streak_counts_a_persons_own_games(group, ana, ben, guest):
    for hours, order in enumerate(
        [(ana, ben), (ben, ana), (guest, ana), (ben, ana), (ben, guest), (ana, ben)]
    ):
        result_in(group, hours_ago(9 - hours), *order, None)
    assert history_screen.records_of(load_group(group)) == [("streak", "Ben", 3)]


def test_penalties_and_comebacks_are_read_from_the_log(ana, ben, cleo):
    group = group_of(ana, ben, cleo, rules=asdict(HouseRules(first_round=5, match_rank=True)))
    game = start_in(group, ana, ben, cleo)
    play_out(game)
    record = storage.record_of(game)
    played, seats = list(steps(record)), list(game.seats.all())
    drawn = [event.number for step in played for event in step.events if event.kind == "drew_penalty"]
    assert max(seat.biggest_penalty for seat in seats) == max(drawn, default=0)
    given = [stats["penalties_given"] for stats in player_stats(record.start(), played)]
    assert [bool(seat.biggest_penalty) for seat in seats] == [bool(cards) for cards in given]
    winner = played[-1].state.winner
    behind = max(step.state.rounds[winner] - min(step.state.rounds) for step in played)
    assert [seat.comeback for seat in seats] == [behind if seat.index == winner else 0 for seat in seats]


def test_the_table_and_its_result_show_tonights_score(group, ana, ben, guest):
    result_in(group, hours_ago(30), guest, ana, ben)
    result_in(group, hours_ago(1), ana, ben, guest)
    game, client = start_in(group, ana, ben, guest), browser(ana)
    assert "Ana 60 Ben 30 Guest 0" in text_of(client.get(game.get_absolute_url()))
    play_out(game)
    tonight = {line.user_id: line.points for line in board(group).evening}
    score = (
        text_of(client.get(game.get_absolute_url())).partition("Tonight’s score")[2].partition("Back to")[0]
    )
    totals = [float(word) for word in score.split() if word.isdecimal()]
    assert totals == sorted(tonight.values(), reverse=True)


def test_a_run_of_rematches_keeps_a_score_without_a_group(ana, ben, cleo):
    game = first = finished_game(ana, ben, cleo, public=False)
    for _rematch in range(2):
        *_same, lobby = [rematch.rematch(game.pk, person) for person in (ana, ben, cleo)]
        play_out(game := start.start(lobby.pk, ana))
    score = (
        text_of(browser(ana).get(game.get_absolute_url())).rpartition("Running score")[2].partition("Play")[0]
    )
    assert sum(int(word) for word in score.split() if word.isdecimal()) == 3 * 90
    assert "Running score" not in text_of(browser(ana).get(first.get_absolute_url()))


def test_members_may_review_every_game_while_they_are_members(group, ana, ben, cleo):
    review = f"{played_in(group, ana, ben).get_absolute_url()}review/"
    membership.join(group.pk, cleo, group.invite)
    assert review in browser(cleo).get(f"/groups/{group.pk}/history/").text
    assert browser(cleo).get(review).status_code == 200
    membership.leave(group.pk, cleo)
    assert browser(cleo).get(review).status_code == 403


def test_its_pages_take_as_many_queries_with_many_games_as_with_few(group, ana, ben, guest):
    client, counts = browser(ana), []
    start_in(group, ana, ben)
    client.get("/")
    for games in (2, 60):
        for n in range(games):
            result_in(group, hours_ago(n), ana, ben, guest)
        organising.start_new_season(group.pk, ana)
        for path in (group.invitation_path, group.invitation_path, f"/groups/{group.pk}/history/"):
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            counts.append(len(queries))
    assert Seat.objects.count() > 180
    assert counts[:3] == counts[3:]
    assert max(counts) <= 17


def test_someone_who_left_before_the_end_of_a_season_does_not_win_it(group, ana, ben, guest):
    result_in(group, hours_ago(1), ben, guest, ana)
    removals.remove(group, ana, ben)
    organising.start_new_season(group.pk, ana)
    assert [(past.champions, past.points) for past in board(group).past_seasons] == [((guest.pk,), 30)]


def test_a_new_group_keeps_the_running_score_that_its_result_showed(ana, ben, cleo):
    first = finished_game(ana, ben, cleo, public=False)
    *_same, lobby = [rematch.rematch(first.pk, person) for person in (ana, ben, cleo)]
    play_out(start.start(lobby.pk, ana))
    assert [line.games for line in board(membership.adopt(lobby.pk, ana, "Nous")).all_time] == [2, 2, 2]
