import json
from dataclasses import replace

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.engine import read_record, record, replay
from games.models import Career, Game
from games.play import storage, turns
from tests.support.cast import HTMX, browser, finished_game, play_out, table_of, text_of


@pytest.fixture
def original(ana, ben):
    return finished_game(ana, ben, bots=["easy"], first_round=3, public=False)


def retry(user, game, **position):
    response = browser(user).post(f"{game.get_absolute_url()}retry/", position)
    assert response.status_code == 302
    return Game.objects.get(lobby__slug=response.url.split("/")[2])


def test_it_starts_from_that_position_with_bots_in_the_other_seats(original, ben):
    whole = storage.record_of(original)
    table = table_of(retry(ben, original, move=12))
    assert table.state == replay(replace(whole, moves=whole.moves[:12]))
    assert [(player.user_id, player.bot) for player in table.players] == [
        (None, "normal"),
        (ben.pk, ""),
        (None, "easy"),
    ]
    assert len({player.name for player in table.players}) == 3


@pytest.mark.locking
@pytest.mark.django_db(transaction=True)
def test_a_later_position_costs_no_more_queries_and_no_replay_under_the_lock(original, ana, ben, monkeypatch):
    in_transaction, apply = [], record.apply

    def noted(*arguments):
        in_transaction.append(connection.in_atomic_block)
        return apply(*arguments)

    for module in (record, turns):
        monkeypatch.setattr(module, "apply", noted)
    counts = []
    for user, move in ((ana, 1), (ben, original.move_count - 1)):
        with CaptureQueriesContext(connection) as queries:
            game = retry(user, original, move=move)
        counts.append(sum("games_move" in query["sql"] for query in queries))
    assert (counts[0], set(in_transaction)) == (counts[1], {False})
    assert storage.record_of(game).moves == storage.record_of(original).moves[:-1]


def test_it_counts_for_nothing_and_its_record_replays(original, ana):
    careers = list(Career.objects.values())
    game = retry(ana, original, move=12, seat=2)
    table = play_out(game)
    assert list(Career.objects.values()) == careers
    data = browser(ana).get(f"{game.get_absolute_url()}record.json").content
    assert replay(read_record(data)).hands == table.state.hands
    assert [move.get("by") for move in json.loads(data)["moves"][10:14]] == ["copied", "copied", None, None]
    assert "Practice" in text_of(browser(ana).get("/games/"))


def test_the_same_play_against_easy_bots_gives_the_same_game(original, ana, ben):
    games = [retry(user, original, move=0, seat=0) for user in (ana, ben)]
    for game in games:
        play_out(game)
    assert storage.record_of(games[0]).moves == storage.record_of(games[1]).moves


def test_it_stays_private(original, ana, ben):
    game = retry(ana, original, move=3)
    browser(ben).post(f"{game.get_absolute_url()}join/")
    assert browser(ben).get(game.get_absolute_url()).status_code == 403
    play_out(game)
    assert browser(ana).post(f"{game.get_absolute_url()}share/").status_code == 403


def test_a_double_tap_opens_one_game_and_its_result_leads_back_to_the_same_position(original, ana):
    game = retry(ana, original, move=5, seat=1)
    assert retry(ana, original, move=5, seat=1) == game != retry(ana, original, move=6, seat=1)
    start = table_of(game).state
    play_out(game)
    again = table_of(retry(ana, game))
    assert (again.state, again.seat_of(ana.pk)) == (start, 1)


def test_the_winning_position_cannot_be_played_on(original, ana):
    me, url = browser(ana), original.get_absolute_url()
    assert "Play on from here" in me.get(f"{url}review/?move={original.move_count - 1}").text
    assert "Play on from here" not in me.get(f"{url}review/?move={original.move_count}").text
    assert me.post(f"{url}retry/", {"move": original.move_count}, headers=HTMX).status_code == 409
