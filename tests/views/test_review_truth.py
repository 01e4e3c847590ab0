"""The review, the log and the record credit each move to whoever made it."""

import re

import pytest

from games.lobbies.latecomers import take_bot_seat
from games.models import Move
from games.review.analysis import analysis_of
from tests.support.cast import browser, finished_game, play_out, send, start_game, text_of


def page(user, game, path):
    return browser(user).get(game.get_absolute_url() + path)


@pytest.mark.slow
def test_a_latecomer_is_not_credited_with_the_bots_moves(ana, ben, cleo):
    game = start_game(ana, ben, bots=["easy"], public=False, first_round=5)
    play_out(game, moves=60)
    bots_last = game.moves.filter(seat=2).latest("sequence").sequence + 1
    take_bot_seat(game.lobby, cleo)
    play_out(game, level="easy")

    before, after = text_of(page(cleo, game, "log/?seat=2")).split(
        f"Cléo took over from a bot after move {bots_last}."
    )
    assert ("A bot plays" in before, "Cléo plays" in before) == (True, False)
    assert ("A bot plays" in after, "Cléo plays" in after) == (False, True)
    record = page(cleo, game, "record.json").json()
    assert record["latecomers"] == [{"seat": 2, "after_move": bots_last}]
    for number, move in enumerate(record["moves"], 1):
        assert move.get("by") == ("bot" if move["seat"] == 2 and number <= bots_last else None)
    steps = [advice["step"] for advice in analysis_of(game)["advice"][2]]
    assert min(steps) >= bots_last
    assert "Cléo" not in text_of(page(ana, game, f"review/step/?move={bots_last}"))
    assert f"after move {bots_last}." in text_of(page(ana, game, "review/"))


def test_the_coach_says_when_it_had_nothing_to_judge(ana, ben):
    game = start_game(ana, ben, first_round=3)
    send(game, 1, "leave")
    play_out(game)
    assert "made no move of their own" in text_of(page(ben, game, "review/coach/"))
    assert "found no move" not in page(ben, game, "story/").text


@pytest.mark.slow
def test_a_stand_ins_moves_do_not_crowd_out_the_notes_on_my_own(ana, ben):
    game = start_game(ana, ben, first_round=5)
    play_out(game, level="easy")
    half = game.move_count // 2
    left_out = game.moves.filter(seat=0, sequence__gte=half).update(by=Move.By.STAND_IN)
    steps = [advice["step"] for advice in analysis_of(game)["advice"][0]]
    assert len(steps) == 5
    assert max(steps) < half
    assert f"left out {left_out} moves" in text_of(page(ana, game, "review/coach/"))


def test_every_numbered_link_opens_the_move_that_it_names(ana, ben):
    game = start_game(ana, ben, first_round=3)
    play_out(game, level="easy")
    for path in ("review/coach/", "review/analysis/"):
        links = re.findall(
            r'href="\?move=(\d+)[^>]*>\s*(?:After move|Move) (\d+)', page(ana, game, path).text
        )
        assert len(links) >= 3
        assert all(opened == named for opened, named in links)


def test_the_result_tells_the_winners_best_move_and_my_costliest(ana, ben):
    game = start_game(ana, ben, first_round=3)
    winner = play_out(game, level="easy").state.winner
    story, analysis = page(ana, game, "story/"), analysis_of(game)
    chances = [by_seat[winner] for by_seat in analysis["chances"]]
    best = max(range(1, game.move_count), key=lambda step: chances[step] - chances[step - 1])
    assert f"review/?move={best}#" in story.text
    assert f'name="move" value="{analysis["lessons"][0]}"' in story.text


def test_sharing_keeps_the_position(ana, ben):
    game = finished_game(ana, ben, public=False)
    response = browser(ana).post(f"{game.get_absolute_url()}share/", {"move": "3", "seat": "0"})
    assert response.url == f"{game.get_absolute_url()}review/?move=3&seat=0"


def test_the_replay_credits_a_stand_in_with_its_moves_as_the_log_does(ana, ben, cleo):
    game = start_game(ana, ben, cleo, first_round=3)
    play_out(game, moves=8)
    send(game, 1, "leave")
    play_out(game, moves=20)
    send(game, 1, "come_back")
    play_out(game)
    moves = game.moves.filter(seat=1, sequence__lt=30).values_list("sequence", "by")
    assert {by for _sequence, by in moves} == {"player", "stand_in"}
    for sequence, by in moves:
        shown = text_of(page(ana, game, f"review/step/?move={sequence + 1}"))
        assert ("Bot for Ben" in shown) == (by == "stand_in")
        assert by == "player" or not re.search("(?<!for )Ben (plays|draws|passes)", shown)
