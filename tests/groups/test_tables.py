from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from games.groups import tables
from games.lobbies import hosting, start
from games.models import Lobby
from games.play.clocks import DAY
from tests.support.cast import after, browser, go_away, refused, run_duties, send, table_of, text_of, user_at
from tests.support.databases import at_once
from tests.support.groups import group_of, played_in, start_in


def page_of(group, user):
    return text_of(browser(user).get(group.invitation_path))


def test_one_button_opens_a_table_with_the_usual_rules_and_then_joins_it(group, ana, ben, guest):
    lobby = tables.go_to_table(group.pk, ana)
    assert (lobby.rules, lobby.public) == (group.rules, False)
    assert [person.notices.count() for person in (ana, ben, guest)] == [0, 1, 1]
    assert "Ana has opened a table in Chez nous" in text_of(browser(ben).get("/notices/poll/"))
    page = page_of(group, ben)
    assert ("Join the table Ana" in page, "has opened" in page) == (True, False)
    assert tables.go_to_table(group.pk, guest) == lobby
    start.start(lobby.pk, ana, fill_to=3)
    assert not ben.notices.exists()


def test_a_latecomer_replaces_a_bot_and_a_seventh_opens_a_second_table(ana):
    *five, sixth, seventh = [ana, *(User.objects.create_user(f"Cousin {n}") for n in "abcdef")]
    group = group_of(*five, sixth, seventh)
    *_same, lobby = [tables.go_to_table(group.pk, person) for person in five]
    hosting.change_options(lobby.pk, ana, size=6)
    game = start.start(lobby.pk, ana, fill_to=6)
    assert tables.go_to_table(group.pk, sixth) == lobby
    assert table_of(game).seat_of(sixth.pk) is not None
    assert "Open another table" in page_of(group, seventh)
    assert browser(seventh).get(game.get_absolute_url()).status_code == 200
    assert tables.go_to_table(group.pk, seventh) != lobby


def test_a_paused_game_waits_a_year_and_a_bot_can_play_for_someone_absent(group, ana, ben, guest, wait):
    game = start_in(group, ana, ben, guest)
    send(game, 0, "pause")
    after(game, 364 * DAY)
    assert "Resume the game of" in page_of(group, ben)
    assert tables.go_to_table(group.pk, ben).pk == game.pk

    table = table_of(game)
    absent, host = table.state.turn, table.seat_of(ana.pk)
    present = host if host != absent else (absent + 1) % 3
    go_away(game, user_at(game, absent))
    send(game, present, "resume")
    wait(31)
    assert send(game, present, "hand_over", target=absent).players[absent].stand_in

    send(game, present, "pause")
    assert after(game, 366 * DAY).status == "abandoned"


def test_what_is_going_on_tonight_comes_before_a_paused_game(group, ana, ben):
    game = start_in(group, ana, ben)
    send(game, table_of(game).seat_of(ana.pk), "pause")
    tonight = tables.go_to_table(group.pk, ana, new_game=True)
    assert tables.go_to_table(group.pk, ben) == tonight


def test_a_lobby_left_open_is_gone_by_the_next_evening(group, ana, ben):
    stale = tables.go_to_table(group.pk, ana)
    Lobby.objects.update(seen_at=timezone.now() - timedelta(hours=7), due_at=timezone.now())
    run_duties()
    assert tables.go_to_table(group.pk, ben) != stale


def test_a_rematch_and_the_groups_button_lead_to_one_table(group, ana, ben, guest):
    game = played_in(group, ana, ben)
    opened = tables.go_to_table(group.pk, ana)
    assert tables.play_again(game.lobby, ben) == opened

    game = played_in(group, ana, ben)
    offered = tables.play_again(game.lobby, ana)
    assert (offered.group, tables.go_to_table(group.pk, guest)) == (group, offered)


def test_a_tables_address_shows_an_outsider_nothing(group, ana, stranger):
    url = tables.go_to_table(group.pk, ana).get_absolute_url()
    for client in (browser(), browser(stranger)):
        page, poll = client.get(url), client.get(f"{url}poll/")
        assert (page.status_code, "Ana" in page.text + poll.text, group.invite in page.text) == (
            403,
            False,
            False,
        )
        assert client.post(f"{url}join/", {"name": "Intrus"}).status_code == 403
    assert not User.objects.filter(display_name="Intrus").exists()


def test_unfinished_games_are_limited(group, ana, monkeypatch):
    monkeypatch.setattr(tables, "MOST_TABLES", 1)
    start_in(group, ana)
    with refused("too_many_tables"):
        tables.go_to_table(group.pk, ana, new_game=True)


@pytest.mark.locking
@pytest.mark.django_db(transaction=True)
def test_three_who_press_together_sit_at_one_table(group, ana, ben, guest):
    lobbies = at_once(*(lambda user=user: tables.go_to_table(group.pk, user) for user in (ana, ben, guest)))
    assert set(lobbies) == {Lobby.objects.get()}
    assert lobbies[0].members.count() == 3
