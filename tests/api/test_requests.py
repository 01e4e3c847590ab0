import json
import re

import pytest
from django.test import override_settings

from games.api import routes, schemas
from games.engine import read_record
from games.models import Game, Move, Program
from games.play import snapshot
from tests.support.cast import arrange_table, browser, finished_game, start_game, table_of, text_of
from tests.support.programs import Caller, api_client, game_with, refusal


def arranged(bot, ana, hand, top="5C", others=("9H 9S", "KH KS")):
    """A game in which the program is on turn. Returns the game and the table as the program reads it."""
    game = game_with(bot, ana)
    seat, hands = table_of(game).seat_of_program(bot.program.pk), list(others)
    hands.insert(seat, hand)
    arrange_table(game, hands, top, turn=seat)
    return game, bot.get(f"tables/{game.lobby.slug}").json()


def test_a_token_is_shown_once_and_only_its_hash_is_kept(ana):
    client = browser(ana)
    page = client.post("/accounts/bots/", {"name": "  My  Bot "}, follow=True).text
    [token] = re.findall(r"c8_[\w-]{43}", page)
    assert token not in client.get("/accounts/bots/").text + str(Program.objects.values().get())
    assert str(Program.objects.get()) == "Ana / My Bot"
    assert "already have a bot" in client.post("/accounts/bots/", {"name": "my bot"}).text


def test_only_its_owner_can_replace_a_token_or_delete_a_bot(bot, cleo, ana):
    for action in ("new_token", "delete"):
        browser(ana).post("/accounts/bots/", {action: bot.program.pk})
    assert bot.post("tables", against=["easy", "open"]).status_code == 200
    browser(cleo).post("/accounts/bots/", {"new_token": bot.program.pk})
    assert refusal(bot.post("tables", against=["easy", "easy"])) == (401, "unauthorized")


def test_an_account_has_five_bots_and_a_guest_none(ana, guest):
    answers = [browser(ana).post("/accounts/bots/", {"name": f"Number {n}"}) for n in range(6)]
    assert [answer.status_code for answer in answers] == [302] * 5 + [429]
    assert answers[-1]["Retry-After"] == "60"
    assert browser(guest).post("/accounts/bots/", {"name": "Mine"}).status_code == 403


def test_a_cookie_opens_no_api_and_a_token_no_page(bot, cleo, ana):
    slug = finished_game(cleo, public=False).lobby.slug
    assert refusal(api_client(cleo).get("/api/v1/stream")) == (401, "unauthorized")
    assert refusal(api_client(cleo).get(f"/api/v1/games/{slug}")) == (403, "private")
    with_token = browser(headers={"Authorization": f"Bearer {bot.token}"})
    assert with_token.get("/accounts/bots/").status_code == 302
    assert with_token.get(game_with(bot, ana, public=False).get_absolute_url() + "log/").status_code == 403


def test_a_move_sent_twice_is_played_once(bot, ana):
    game, table = arranged(bot, ana, "6C 7C 9D")
    assert bot.move(table, do="play", cards=[" 6c "]).json()["view"]["hand"] == ["7C", "9D"]
    assert refusal(bot.move(table, do="play", cards=["7C"])) == (409, "old_position")
    assert list(game.moves.values_list("cards", "by")) == [("6C", Move.By.BOT)]


def test_a_refusal_has_the_rules_own_sentence_in_the_language_asked_for(bot, ana):
    _game, table = arranged(bot, ana, "6C 7C 9D")
    move = {"position": table["position"], "do": "play", "cards": ["9D"]}
    answer = bot.client.post(
        f"/api/v1/tables/{table['id']}/moves", move, "application/json", headers={"Accept-Language": "fr"}
    )
    assert refusal(answer) == (409, "wrong_suit")
    assert "trèfle" in answer.json()["message"]


def test_every_error_is_json_with_a_code(bot, ana):
    _game, table = arranged(bot, ana, "6C 7C 9D")
    moves = f"/api/v1/tables/{table['id']}/moves"
    assert [
        refusal(answer)
        for answer in (
            bot.get("nothing"),
            bot.get("tables"),
            bot.get("players/%00/games"),
            bot.get("players/Nobody/games"),
            bot.client.post(moves, "{", "application/json"),
            bot.client.post(moves, " " * 200_000, "application/json"),
            bot.move(table, do="play", cards=["1X"]),
            bot.move(table, do="leave"),
            bot.move(table, do="catch", target=5),
            Caller(ana).move(table, do="draw"),
        )
    ] == [
        (404, "not_found"),
        (405, "method_not_allowed"),
        (400, "bad_request"),
        (404, "not_found"),
        (400, "not_json"),
        (413, "too_large"),
        *[(400, "bad_field")] * 2,
        (400, "no_such_seat"),
        (404, "not_seated"),
    ]


def test_a_catch_is_offered_only_after_its_grace(wait, bot, ana):
    game, table = arranged(bot, ana, "6C 7C 9D", others=("9H", "KH KS"))
    stored = table_of(game)
    target = stored.state.hands.index(("9H",))
    stored = stored._replace(uncalled_since=tuple(stored.since * (seat == target) for seat in range(3)))
    Game.objects.update(snapshot=snapshot.dump(stored), revision=stored.revision + 1)
    assert "catch" not in [move["do"] for move in bot.get(f"tables/{table['id']}").json()["legal"]]
    assert refusal(bot.move(table, do="catch", target=target)) == (409, "grace")
    wait(3)
    assert bot.get(f"tables/{table['id']}").json()["legal"][0]["target"] == target


def test_it_is_told_nothing_that_depends_on_a_card_that_it_cannot_see(wait, bot, ana):
    game, before = arranged(bot, ana, "6C 7C 9D")
    table, seat = table_of(game), before["view"]["seat"]
    schemas.Table.model_validate(before)

    def told_with(hands):
        state = table.state._replace(hands=tuple(hands), stock=table.state.stock[::-1], seed="another")
        Game.objects.update(snapshot=snapshot.dump(table._replace(state=state)), revision=table.revision + 1)
        return bot.get(f"tables/{before['id']}").json()

    assert (
        told_with(hand if s == seat else ("2D", "AS") for s, hand in enumerate(table.state.hands)) == before
    )
    assert told_with(("2D", "AS", "AS")[: len(hand)] for hand in table.state.hands) != before


def test_limits_say_how_long_to_wait(wait, bot, settings):
    for _table in range(5):
        bot.open("easy", "open")
    answer = bot.post("tables", against=["easy", "easy"])
    assert (*refusal(answer), answer["Retry-After"]) == (429, "too_many_tables", "60")
    with override_settings(ACCOUNT_RATE_LIMITS=settings.ACCOUNT_RATE_LIMITS | {"api_public": "2/m/ip"}):
        assert [bot.get("leaderboard").status_code for _n in range(3)] == [200, 200, 429]
    *_earlier, last = [bot.get("tables/none") for _n in range(45)]
    assert (*refusal(last), last["Retry-After"]) == (429, "api_request", "1")
    wait(2)
    assert bot.get("tables/none").status_code == 404


def test_a_players_finished_public_games_come_in_pages(ana, monkeypatch):
    monkeypatch.setattr(routes, "GAMES_A_PAGE", 2)
    public = [finished_game(ana).lobby.slug for _game in range(3)]
    finished_game(ana, public=False)
    running = start_game(ana).lobby.slug
    first = api_client().get("/api/v1/players/ana/games")
    second = api_client().get(re.fullmatch(r'<(.*)>; rel="next"', first["Link"])[1])
    lines = [json.loads(line) for line in (first.text + second.text).splitlines()]
    assert ([line["id"] for line in lines], "Link" in second) == (public[::-1], False)
    record = api_client().get(f"/api/v1/games/{public[0]}")
    assert record.json() == lines[-1]["record"]
    assert "Ana" in read_record(record.content).players
    assert refusal(api_client().get(f"/api/v1/games/{running}")) == (403, "still_running")


@pytest.mark.django_db
def test_the_reference_page_lists_every_address_and_loads_nothing_from_elsewhere():
    page = browser().get(api_client().get("/api/v1/docs").url)
    for address in api_client().get("/api/v1/openapi.json").json()["paths"]:
        assert address in text_of(page)
    assert "hand_sizes : [integer]" in text_of(page)
    assert not re.search(r'(src|href)="(https?:)?//(?!testserver)', page.text)
