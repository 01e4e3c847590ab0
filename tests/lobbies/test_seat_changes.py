from datetime import timedelta

import pytest
from django.contrib.auth import get_user
from django.utils import timezone

from games.lobbies import chat, latecomers, presence
from games.models import Lobby, SeatLink
from games.moderation import actions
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
    chat.set_blocked(ana, ben, blocked=True)
    with refused("unwelcome"):
        latecomers.take_bot_seat(game.lobby, ben)
    with refused("public"):
        latecomers.take_bot_seat(start_game(ana).lobby, stranger)
    with refused("game_over"):
        latecomers.take_bot_seat(finished_game(ana, public=False).lobby, stranger)


def test_a_link_moves_one_seat_to_a_new_browser_once(game, ana, ben, guest):
    other_game, new_browser = start_game(ben, guest, public=False), browser()
    path = latecomers.make_link(game.lobby, ana, 1).path
    assert "moves Guest’s seat" in text_of(browser().get(path))  # a preview spends nothing
    assert new_browser.post(path).url == game.get_absolute_url()
    assert table_of(game).players[1][:2] == (get_user(new_browser).pk, "Guest")
    assert table_of(other_game).players[1].user_id == guest.pk
    assert browser().post(path).status_code == 403
    assert new_browser.get(path).url == game.get_absolute_url()
    assert 'id="hand"' not in browser(guest).get(game.get_absolute_url()).text


def test_a_link_ends_after_an_hour_or_when_another_is_made(game, ana):
    replaced = latecomers.make_link(game.lobby, ana, 1)
    assert latecomers.make_link(game.lobby, ana, 1) == replaced  # a second tap
    SeatLink.objects.update(created_at=timezone.now() - timedelta(minutes=2))
    expired = latecomers.make_link(game.lobby, ana, 1)
    assert browser().post(replaced.path).status_code == 403
    SeatLink.objects.update(created_at=timezone.now() - timedelta(minutes=61))
    assert browser().post(expired.path).status_code == 403


def test_a_link_gives_nobody_a_second_seat(game, ana):
    link = latecomers.make_link(game.lobby, ana, 1)
    with refused("seated"):
        latecomers.use_link(link, ana, keep_name=False)
    assert latecomers.usable_links().exists()


def test_links_are_for_guests_at_private_tables(ana, ben, guest):
    private, public = start_game(ana, ben, public=False), start_game(ana, guest)
    go_away(private, ana, ben)
    go_away(public, guest)
    for game, index in [(private, 0), (private, 1), (private, 2), (private, 3), (public, 1)]:
        with refused("no_link"):
            latecomers.make_link(game.lobby, ana, index)


def kinds_told(game):
    return [entry.event.kind for entry in table_of(game).feed]


def test_a_link_works_only_while_its_guest_is_away(game, ana, guest):
    path = latecomers.make_link(game.lobby, ana, 1).path
    presence.mark_seen({(game.pk, guest.pk)})
    with refused("no_link"):
        latecomers.make_link(game.lobby, ana, 1)
    assert "its player is back at the table" in text_of(browser().post(path))
    go_away(game, guest)
    assert browser().post(path).status_code == 403
    assert table_of(game).players[1].user_id == guest.pk


@pytest.mark.parametrize(
    ("host_away", "guest_away", "offered"),
    [(0, 600, False), (100, 600, False), (600, 100, False), (121, 121, True)],
)
def test_anyone_can_make_the_link_once_guest_and_host_have_been_away_two_minutes(
    ana, ben, guest, stranger, host_away, guest_away, offered
):
    game = start_game(ana, guest, ben, public=False)
    go_away(game, ana, seconds=host_away)
    go_away(game, guest, seconds=guest_away)
    address = game.get_absolute_url()
    assert ("Link back to their seat" in browser(ben).get(f"{address}players/").text) == offered
    assert browser(ben).post(f"{address}seats/1/link/").status_code == (200 if offered else 403)
    assert browser(stranger).post(f"{address}seats/1/link/").status_code == 403


def test_a_guest_host_who_lost_their_browser_gets_seat_and_hosting_back(guest, ana):
    game, new_browser = start_game(guest, ana, public=False), browser()
    go_away(game, guest, seconds=121)
    new_browser.post(latecomers.make_link(game.lobby, ana, 0).path)
    assert Lobby.objects.get().host == get_user(new_browser)
    assert (table_of(game).players[0].host, table_of(game).players[0].away) == (True, False)


def test_the_table_is_told_and_the_guest_can_take_the_seat_back_from_whoever_has_it(game, ana, guest):
    first, second, own = browser(), browser(), browser(guest)
    address = game.get_absolute_url()
    first.post(latecomers.make_link(game.lobby, ana, 1).path)
    assert kinds_told(game) == ["link_made", "seat_moved"]
    go_away(game, get_user(first))
    second.post(latecomers.make_link(game.lobby, ana, 1).path)

    assert "has moved to another device" in text_of(own.get("/"))
    assert "Take my seat back" in text_of(own.get(address))
    for _tap in range(2):
        assert own.post(f"{address}seats/take-back/").url == address
    assert table_of(game).players[1].user_id == guest.pk
    assert "another device" not in text_of(own.get("/"))
    for other in (first, second):
        assert other.post(f"{address}seats/take-back/").status_code == 403
        assert 'id="hand"' not in other.get(address).text


def test_a_link_sheds_no_sanction(game, ana, guest, moderator):
    actions.mute(moderator, guest, "Rude", None)
    (new_browser := browser()).post(latecomers.make_link(game.lobby, ana, 1).path)
    moved = get_user(new_browser)
    assert moved.is_muted
    go_away(game, moved)
    path = latecomers.make_link(game.lobby, ana, 1).path
    actions.ban(moderator, moved, "Still rude", None)
    assert browser().post(path).status_code == 403
