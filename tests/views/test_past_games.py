import re

import pytest

from games.engine import read_record, replay
from games.engine.proof import flaw
from games.models import Game
from games.review.history import history_of
from games.review.web import past_games
from tests.support.cast import after, browser, finished_game, play_out, send, start_game, table_of, text_of


@pytest.fixture
def game(ana, ben):
    """Ana's first turn times out."""
    game = start_game(ana, ben, first_round=3, match_rank=True)
    after(game, 31)
    play_out(game)
    return game


def get(game, page, user=None, **query):
    return browser(user).get(game.get_absolute_url() + page, query)


def test_the_record_replays_and_carries_its_proof(game):
    download = get(game, "record.json")
    record = read_record(download.content)
    assert "attachment" in download["Content-Disposition"]
    assert (record.players, replay(record)) == (("Ana", "Ben", "Castor"), table_of(game).state)
    assert flaw(record.proof, record.seed, 3) is None
    assert download.json()["moves"][0] == {"seat": 0, "do": "draw", "by": "timeout"}


def test_the_log_is_in_sentences_and_can_be_filtered(game):
    assert re.search(r"1 Ana dr\w+ [^.]*card\. Out of time", text_of(get(game, "log/")))
    for query, moves in [
        ({"seat": 1}, game.moves.filter(seat=1)),
        ({"seat": 2, "kind": "play"}, game.moves.filter(seat=2, verb="play")),
        ({"kind": "announce"}, game.moves.filter(announce=True) | game.moves.filter(verb="announce")),
    ]:
        shown = [number for number, *_ in get(game, "log/", **query).context["page"].paginator.object_list]
        assert shown == sorted(move.sequence + 1 for move in moves) != []


def test_the_review_shows_any_move_with_every_hand_or_one(game):
    state = history_of(game, 3, game.move_count).state_at(7)
    for seat, visible in [("", {0, 1, 2}), (1, {1})]:
        page = get(game, "review/step/", move=7, seat=seat)
        hands = {s.number: s.view.hand for s in page.context["seats"] if s.view}
        assert hands == {s: tuple(sorted(state.hands[s])) for s in visible}
        assert all(f'data-card="{card}"' in page.text for hand in hands.values() for card in hand)
    last = get(game, "review/", move=10**9)
    assert last.context["move"] == game.move_count
    for start in last.context["rounds"]:
        assert re.search(rf'move="?{start["number"]}\b', last.text)


def test_the_analysis_has_charts_swings_and_figures(game, ben):
    page = get(game, "review/analysis/", ben)
    assert page.text.count("<polyline") == 6
    assert len(page.context["swings"]) == 3
    assert get(game, "review/coach/", ben).context["coaching"].name == "Ben"
    assert [player["name"] for player in page.context["players"]] == ["Ana", "Ben", "Castor"]
    assert max(player["at_marks"][-1][1] for player in page.context["players"]) == 1


def test_a_game_ended_before_its_first_move_can_be_reviewed(ana):
    send(game := start_game(ana), 0, "end")
    for page in ("", "log/", "outcome/", "record.json", "review/", "review/analysis/"):
        assert get(game, page).status_code == 200


def test_a_private_game_is_shared_and_taken_back(ana, ben):
    game = finished_game(ana, ben, public=False)
    for sharer, data, status in [(ben, {}, 200), (ana, {"undo": ""}, 403)]:
        browser(sharer).post(game.get_absolute_url() + "share/", data)
        assert {get(game, page).status_code for page in ("", "log/", "review/", "record.json")} == {status}


def test_my_games_are_paged_newest_first(ana, ben, monkeypatch):
    monkeypatch.setattr(past_games, "GAMES_A_PAGE", 2)
    for person in (ana, ana, ben, ana, ana):
        start_game(person)
    client = browser(ana)
    first = client.get("/games/").context
    second = client.get("/games/", {"before": first["older"]}).context
    mine = Game.objects.filter(seats__user=ana).order_by("-pk")
    assert [row.game.id for row in first["played"] + second["played"]] == [game.pk for game in mine]
    assert second["older"] is None
