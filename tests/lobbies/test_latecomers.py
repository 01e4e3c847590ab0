import pytest

from games.lobbies import latecomers
from games.people import blocks
from tests.support.cast import browser, finished_game, go_away, refused, start_game, table_of, text_of


@pytest.fixture
def game(ana, guest):
    game = start_game(ana, guest, public=False, timer=None)
    go_away(game, guest)
    return game


def test_a_latecomer_takes_a_bots_seat_and_cards(game, stranger):
    hands, client, address = table_of(game).state.hands, browser(), game.get_absolute_url()
    assert "take over from a bot" in text_of(client.get(address))
    for _click in range(2):
        assert client.post(address + "join/", {"name": "Mamie"}).url == address
    table = table_of(game)
    assert (table.players[2].name, table.players[2].bot, table.players[2].guest) == ("Mamie", "", True)
    assert table.state.hands == hands
    with refused("full"):
        latecomers.take_bot_seat(game.lobby, stranger)


def test_where_a_latecomer_cannot_sit(game, ana, ben, stranger):
    blocks.set_blocked(ana, ben, blocked=True)
    with refused("unwelcome"):
        latecomers.take_bot_seat(game.lobby, ben)
    with refused("public"):
        latecomers.take_bot_seat(start_game(ana).lobby, stranger)
    with refused("game_over"):
        latecomers.take_bot_seat(finished_game(ana, public=False).lobby, stranger)
