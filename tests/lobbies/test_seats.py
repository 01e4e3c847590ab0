from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.utils import timezone

from games.lobbies import chat, seats
from games.models import SeatLink
from tests.support.cast import browser, finished_game, refused, start_game, table_of, text_of


@pytest.fixture
def game(ana, guest):
    return start_game(ana, guest, public=False, timer=None)


def test_a_latecomer_takes_a_bots_seat_and_cards(game, stranger):
    hands, client, address = table_of(game).state.hands, browser(), game.get_absolute_url()
    assert "take over from a bot" in text_of(client.get(address))
    for _click in range(2):
        assert client.post(address + "join/", {"name": "Mamie"}).url == address
    table = table_of(game)
    assert (table.players[2].name, table.players[2].bot, table.players[2].guest) == ("Mamie", "", True)
    assert table.state.hands == hands
    with refused("full"):
        seats.take_bot_seat(game.lobby, stranger)


def test_where_a_latecomer_cannot_sit(game, ana, ben, stranger):
    chat.set_blocked(ana, ben, blocked=True)
    with refused("unwelcome"):
        seats.take_bot_seat(game.lobby, ben)
    with refused("public"):
        seats.take_bot_seat(start_game(ana).lobby, stranger)
    with refused("game_over"):
        seats.take_bot_seat(finished_game(ana, public=False).lobby, stranger)


def test_a_link_moves_one_seat_to_a_new_browser_once(game, ana, ben, guest):
    other_game, new_browser = start_game(ben, guest, public=False), browser()
    path = seats.make_link(game.lobby, ana, 1).path
    assert "moves Guest’s seat" in text_of(browser().get(path))  # a preview spends nothing
    assert new_browser.post(path).url == game.get_absolute_url()
    assert table_of(game).players[1][:2] == (get_user(new_browser).pk, "Guest")
    assert table_of(other_game).players[1].user_id == guest.pk
    assert browser().post(path).status_code == 403
    assert 'id="hand"' not in browser(guest).get(game.get_absolute_url()).text


def test_a_link_ends_after_an_hour_or_when_another_is_made(game, ana):
    replaced, expired = seats.make_link(game.lobby, ana, 1), seats.make_link(game.lobby, ana, 1)
    assert browser().post(replaced.path).status_code == 403
    SeatLink.objects.update(created_at=timezone.now() - timedelta(minutes=61))
    assert browser().post(expired.path).status_code == 403


def test_a_link_gives_nobody_a_second_seat(game, ana):
    link = seats.make_link(game.lobby, ana, 1)
    with refused("seated"):
        seats.use_link(link, ana, keep_name=False)
    assert seats.usable_links().exists()


def test_links_are_for_guests_at_private_tables(ana, ben, guest):
    private, public = start_game(ana, ben, public=False), start_game(ana, guest)
    for game, index in [(private, 0), (private, 1), (private, 2), (private, 3), (public, 1)]:
        with refused("not_guest"):
            seats.make_link(game.lobby, ana, index)
