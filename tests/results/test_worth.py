"""Points are earned by play, against people who were there."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from games.errors import RequestError
from games.groups import membership, organising, tables
from games.groups.scoreboard import scoreboard_of
from games.lobbies import latecomers, presence, start
from games.lobbies.rematch import rematch
from games.models import Game, PlayerGroup, Seat
from games.people import removals
from games.play import clocks, commit
from games.results import points
from tests.support.cast import (
    HTMX,
    browser,
    finished_game,
    go_away,
    play_out,
    refused,
    send,
    table_of,
    text_of,
)
from tests.support.groups import QUICK, group_of, played_in, start_in

LONGER = QUICK | {"first_round": 3}
DAYS = 3 * 24 * 3600


def totals(group):
    return {
        line.user_id: line.points for line in scoreboard_of(PlayerGroup.objects.get(pk=group.pk)).all_time
    }


def command(game, user, do, **fields):
    return send(game, table_of(game).seat_of(user.pk), do, **fields)


def reasons(game):
    return dict(game.seats.exclude(user=None).values_list("user", "unscored"))


@pytest.fixture
def group(ana, ben, cleo):
    return group_of(ana, ben, cleo, rules=LONGER)


@pytest.mark.parametrize("how", ["paused", "left open"])
def test_a_stopped_game_waits_for_its_players(group, ana, ben, cleo, how):
    game = start_in(group, ana, ben, cleo)
    play_out(game, moves=20)
    if how == "paused":
        command(game, ana, "pause")
    go_away(game, ana, ben, cleo, seconds=DAYS)
    commit.change(game.pk, clocks.go_idle)

    presence.mark_seen({(game.pk, ana.pk)})
    with refused("waits"):
        command(game, ana, "resume")
    command(game, ana, "end")
    assert table_of(game).status == ("paused" if how == "paused" else "idle")

    presence.mark_seen({(game.pk, ben.pk)})
    command(game, ben, "resume")
    assert table_of(game).status == "playing"


def test_one_dead_phone_does_not_stop_a_game_of_two(group, ana, ben):
    game = start_in(group, ana, ben)
    go_away(game, ben, seconds=60)
    commit.change(game.pk, clocks.go_idle)
    assert command(game, ana, "resume").status == "playing"


def test_a_pause_waits_from_the_first_and_after_a_month_one_player_may_close_it(group, ana, ben):
    game = start_in(group, ana, ben)
    command(game, ben, "pause")
    go_away(game, ben, seconds=60)
    with refused("waits"):
        command(game, ana, "resume")
    commit.change(game.pk, lambda table, now: table._replace(since=now - 31 * clocks.DAY))
    assert (command(game, ana, "end").status, totals(group)) == ("abandoned", {})


def test_an_organiser_gains_nothing_by_putting_the_others_out(group, ana, ben, cleo):
    game = start_in(group, ana, ben, cleo)
    play_out(game, moves=20)
    for person in (ben, cleo):
        removals.remove(group, ana, person)
    play_out(game)
    assert reasons(game) == {ana.pk: "alone"}


def test_leaving_is_no_answer_to_a_proposal_to_end(group, ana, ben):
    organising.change(group.pk, ana, rules=QUICK | {"first_round": 5})
    game = start_in(group, ana, ben)
    play_out(game, moves=20)
    command(game, ana, "end")
    assert command(game, ben, "leave").status == "playing"
    play_out(game)
    assert reasons(game) == {ana.pk: "", ben.pk: "left"}


@pytest.mark.parametrize("seat_of", ["a bot", "someone who left"])
def test_a_latecomer_neither_inherits_turns_nor_makes_a_lone_game_count(
    group, ana, ben, cleo, guest, seat_of
):
    organising.change(group.pk, ana, rules=QUICK | {"first_round": 8})
    if seat_of == "a bot":
        game = start_in(group, ana)
    else:
        membership.join(group.pk, guest, group.invite)
        game = start_in(group, ana, ben, guest)
    play_out(game, moves=40)
    membership.leave(group.pk, ben)
    latecomers.take_bot_seat(game.lobby, cleo)
    play_out(game, moves=48)
    for seat, player in enumerate(table_of(game).players):
        if not player.is_automatic:
            send(game, seat, "end")
    assert reasons(game)[cleo.pk] == "mostly_bot"
    assert reasons(game)[ana.pk] == ("alone" if seat_of == "a bot" else "")


def test_nobody_scores_by_agreeing_with_himself(group, ana, ben, cleo):
    game = start_in(group, ana, ben, cleo)
    play_out(game, moves=20)
    for person in (ben, cleo):
        command(game, person, "leave")
    assert command(game, ana, "end").status == "agreed"
    assert (totals(group), set(reasons(game).values())) == ({}, {"unfinished"})


@pytest.mark.parametrize(("moves", "total"), [(4, 0), (25, 90)])
def test_an_agreed_end_counts_once_the_game_is_under_way(group, ana, ben, cleo, moves, total):
    game = start_in(group, ana, ben, cleo)
    play_out(game, moves=moves)
    for person in (ana, ben, cleo):
        command(game, person, "end")
    assert sum(totals(group).values()) == total


@pytest.mark.parametrize("comes", ["early", "late"])
def test_a_latecomer_scores_by_playing_half_of_the_seats_turns(group, ana, ben, cleo, comes):
    organising.change(group.pk, ana, rules=QUICK | {"first_round": 8})
    game = start_in(group, ana, ben)
    play_out(game, moves=3 if comes == "early" else 40)
    latecomers.take_bot_seat(game.lobby, cleo)
    play_out(game, moves=50)
    for person in (ana, ben, cleo):
        command(game, person, "end")
    assert (reasons(game)[cleo.pk], cleo.pk in totals(group)) == (
        ("", True) if comes == "early" else ("mostly_bot", False)
    )
    said = "No points for Cléo: a bot played most of the game."
    for path in (game.get_absolute_url(), f"/groups/{group.pk}/history/"):
        assert (said in text_of(browser(ben).get(path))) == (comes == "late")


def test_whoever_stays_scores_when_the_other_leaves_the_group(group, ana, ben):
    game = start_in(group, ana, ben)
    play_out(game, moves=12)
    membership.leave(group.pk, ben)
    play_out(game)
    assert totals(group) == {ana.pk: game.seats.get(user=ana).points}
    assert reasons(game) == {ana.pk: ""}


def test_dealing_in_someone_who_never_plays_is_playing_alone(group, ana, ben):
    game = start_in(group, ana, ben)
    command(game, ben, "leave")
    play_out(game)
    assert (totals(group), reasons(game)) == ({}, {ana.pk: "alone", ben.pk: "absent"})


@pytest.mark.parametrize("rematch_is", ["under way", "over"])
def test_a_group_made_from_the_first_result_gets_the_rematch(ana, ben, rematch_is):
    first = finished_game(ana, ben, public=False)
    rematch(first.pk, ben)
    second = start.start(rematch(first.pk, ana).pk, ana, fill_to=3)
    if rematch_is == "over":
        play_out(second)
    group = membership.adopt(first.pk, ana, "Nous")
    play_out(second)
    assert {line.games for line in scoreboard_of(group).all_time} == {2}
    assert "Make a group" not in browser(ben).get(second.get_absolute_url()).text
    assert membership.adopt(second.pk, ben, "Encore") == group


def test_history_is_in_the_order_that_games_ended_and_a_paused_game_keeps_its_date(
    group, ana, ben, monkeypatch
):
    monkeypatch.setattr("games.groups.web.history_page.GAMES_A_PAGE", 1)
    paused = start_in(group, ana, ben)
    command(paused, ana, "pause")
    Game.objects.update(started_at="2026-03-01T17:00Z")
    presence.mark_seen({(paused.pk, ana.pk)})
    assert "March 1" in text_of(browser(ana).get(group.invitation_path))

    later = played_in(group, ana, ben)
    command(paused, ana, "resume")
    play_out(paused)
    history = f"/groups/{group.pk}/history/"
    pages = [browser(ana).get(history + query).context["games"] for query in ("", f"?before={paused.pk}")]
    assert [game.slug for [game] in pages] == [paused.lobby.slug, later.lobby.slug]


def test_a_new_season_that_cannot_start_says_why(group, ana):
    answer = browser(ana).post(f"/groups/{group.pk}/season/", headers=HTMX)
    assert (answer.status_code, "No member has scored" in answer.text) == (409, True)


class Evening:
    """People come, leave, return and end games early. It keeps its own count of who played each turn."""

    def __init__(self, group, people, random):
        self.group, self.people, self.random = group, people, random
        self.expected = Counter()

    def play_a_game(self):
        game = start_in(self.group, *self.random.sample(self.people, self.random.randint(1, 4)))
        by_hand, by_bot, self.company = Counter(), Counter(), set()
        self.by_hand, self.by_bot, self.taken_over = by_hand, by_bot, set()
        while not (table := table_of(game)).is_over:
            if self.random.random() < 0.08:
                with suppress(RequestError):
                    self.disturb(game, table)
                continue
            seat = table.state.turn
            after = play_out(game, moves=table.move_count + 1)
            ended = game.moves.turns().filter(sequence__range=(table.move_count, after.move_count)).count()
            (by_bot if table.players[seat].is_automatic else by_hand)[seat] += ended
            if ended and not table.players[seat].is_automatic and seat not in self.taken_over:
                self.company.add(seat)
        self.count(game, table, by_hand, by_bot)

    def disturb(self, game, table):
        person = self.random.choice(self.people)
        seat, deed = table.seat_of(person.pk), self.random.random()
        if seat is None:
            latecomers.take_bot_seat(game.lobby, person)
            self.taken_over.add(seat := table_of(game).seat_of(person.pk))
            self.by_bot[seat] += self.by_hand.pop(seat, 0)
        elif deed < 0.1:
            membership.leave(self.group.pk, person)
            membership.join(self.group.pk, person, self.group.invite)
        elif deed < 0.3:
            for other in range(len(table.players)):
                if not table_of(game).players[other].is_automatic:
                    send(game, other, "end")
        else:
            send(game, seat, "come_back" if table.players[seat].stand_in else "leave")

    def count(self, game, table, by_hand, by_bot):
        seats, size = list(game.seats.all()), len(table.players)
        stayed = [seat for seat in seats if seat.user_id and not seat.stand_in]
        is_result = table.status == "won" or (len(stayed) > 1 and (by_hand + by_bot).total() >= 3 * size)
        scorers = [seat for seat in stayed if by_hand[seat.index] >= by_bot[seat.index]]
        took_part = self.company | {seat.index for seat in scorers}
        for seat in scorers if is_result and len(took_part) > 1 else ():
            share = sum((seat.place < other.place) + (seat.place <= other.place) for other in seats) - 1
            self.expected[seat.user_id] += 30 * share / (size - 1)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_random_evenings(ana, ben, cleo, guest, seed, monkeypatch):
    random, people = Random(seed), [ana, ben, cleo, guest]
    monkeypatch.setattr("secrets.token_hex", lambda size: random.randbytes(size).hex())
    evening = Evening(group := group_of(*people, rules=QUICK | {"first_round": 2}), people, random)
    for _game in range(5):
        evening.play_a_game()
        assert Counter(totals(group)) == evening.expected
    assert evening.expected.total() > 0
    tonight = points.before(tables.go_to_table(group.pk, group.members.first().user))
    assert (
        Counter({user: total for user, total in tonight.items() if isinstance(user, int)}) == evening.expected
    )
    assert not Seat.objects.exclude(unscored="").exclude(points=0).exists()
