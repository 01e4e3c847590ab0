"""No lobby waits on one person."""

from datetime import datetime, timedelta
from random import Random

import pytest
from django.utils import timezone

from games.lobbies import housekeeping, membership, presence, start
from games.lobbies.quick_game import quick_game
from games.lobbies.rematch import rematch
from games.models import Game, Lobby
from tests.lobbies.test_membership import names
from tests.support.cast import browser, finished_game, open_lobby, refused, run_duties, text_of


@pytest.fixture
def pass_time(monkeypatch):
    """Those who are ``here`` keep the lobby open, and the server does its rounds."""
    moment = [timezone.now()]

    class Clock(datetime):
        @classmethod
        def now(cls, tz=None):
            return moment[0]

    monkeypatch.setattr(timezone, "datetime", Clock)

    def pass_time(seconds, lobby, *here, step=5):
        for _round in range(seconds // step):
            moment[0] += timedelta(seconds=step)
            presence.mark_seen({(lobby.pk, user.pk) for user in here})
            run_duties()
        lobby.refresh_from_db()

    return pass_time


def page(user, lobby):
    return text_of(browser(user).get(lobby.get_absolute_url()))


def test_a_host_who_leaves_a_tab_open_traps_nobody(pass_time, ana, ben, stranger):
    lobby = quick_game(ana)
    assert quick_game(ben) == lobby
    pass_time(40, lobby, ana, ben)
    with refused("not_host"):
        start.start(lobby.pk, ben, fill_to=3)
    pass_time(10, lobby, ana, ben)
    assert "you can start the game" in page(ben, lobby)
    with refused("not_present"):
        start.start(lobby.pk, stranger, fill_to=3)
    assert start.start(lobby.pk, ben, fill_to=3).status == "playing"


def test_a_private_lobby_whose_host_closed_the_page_can_start_and_the_host_is_told(pass_time, ana, ben):
    lobby = open_lobby(ana, ben, public=False)
    pass_time(25, lobby, ben)
    assert "Away" not in page(ben, lobby)
    pass_time(10, lobby, ben)
    assert "Ana Host Away" in page(ben, lobby)
    game = start.start(lobby.pk, ben, fill_to=3)
    assert "Your game has started." in text_of(browser(ana).get("/rules/"))
    run_duties()
    presence.mark_seen({(game.pk, ana.pk)})
    assert not ana.notices.exists()


def test_a_host_who_comes_back_is_waited_for_again(pass_time, ana, ben):
    lobby = open_lobby(ana, ben, public=False)
    pass_time(60, lobby, ben)
    pass_time(5, lobby, ana, ben)
    assert (lobby.host, lobby.anyone_may_start, "Away" in page(ben, lobby)) == (ana, False, False)


@pytest.mark.parametrize("public", [True, False])
def test_hosting_passes_on_and_everyone_is_told(pass_time, ana, ben, cleo, public):
    lobby = open_lobby(ana, ben, cleo, public=public, size=4)
    pass_time(295, lobby, ben, cleo)
    assert lobby.host == ana
    pass_time(10, lobby, ben, cleo)
    assert "You are now the host." in page(ben, lobby)
    assert all("Ben is now the host." in page(user, lobby) for user in (ana, cleo))


def test_a_host_does_not_lose_a_lobby_to_a_friend_who_is_early(pass_time, ana, ben):
    lobby = open_lobby(ana, public=False)
    pass_time(600, lobby)
    membership.join(lobby.pk, ben)
    pass_time(60, lobby, ben)
    assert (lobby.host, lobby.anyone_may_start) == (ana, True)


def test_three_minutes_of_reading_cost_nobody_a_seat_and_five_are_explained(pass_time, ana, ben):
    lobby = open_lobby(ana, ben)
    pass_time(185, lobby, ben)
    assert names(lobby) == ["Ana", "Ben"]
    pass_time(120, lobby, ben)
    assert names(lobby) == ["Ben"]
    assert "You were away for five minutes" in text_of(browser(ana).get("/"))
    membership.join(lobby.pk, ana)
    assert not ana.notices.exists()


@pytest.mark.slow
def test_a_private_lobby_keeps_every_seat(pass_time, ana, ben):
    lobby = open_lobby(ana, ben, public=False)
    pass_time(900, lobby, ben)
    assert names(lobby) == ["Ana", "Ben"]


def test_people_who_press_quick_game_minutes_apart_meet(pass_time, ana, ben):
    lobby = quick_game(ana)
    pass_time(240, lobby)  # her phone went to sleep
    assert quick_game(ben) == lobby


def test_quick_game_prefers_a_lobby_where_someone_is_there(pass_time, ana, ben, cleo, stranger):
    open_lobby(ana, ben, size=4, first_round=5)
    attended = open_lobby(cleo, size=4, first_round=5)
    pass_time(40, attended, cleo)
    assert quick_game(stranger) == attended


def test_a_deserted_quick_game_closes_so_that_its_player_does_not_come_back_to_wait_alone(pass_time, ana):
    lobby = quick_game(ana)
    pass_time(305, lobby)
    assert lobby.status == "closed"


def test_a_full_quick_game_starts_after_a_countdown_unless_someone_leaves(
    pass_time, ana, ben, cleo, stranger
):
    people = [ana, ben, cleo, stranger]
    [lobby] = {quick_game(user) for user in people}
    assert "The game starts in 10 s." in page(ben, lobby)
    pass_time(5, lobby, *people)
    membership.leave(lobby.pk, stranger)
    pass_time(20, lobby, *people)
    assert not Game.objects.exists()
    quick_game(stranger)
    pass_time(10, lobby, *people)
    assert Game.objects.get().seats.count() == 4


def test_a_rematch_does_not_wait_for_a_host_who_never_answers(pass_time, ana, ben):
    lobby = rematch(finished_game(ana, ben, public=False).pk, ben)
    with refused("not_host"):
        start.start(lobby.pk, ben, fill_to=3)
    pass_time(40, lobby, ben)
    start.start(lobby.pk, ben, fill_to=3)
    assert Lobby.objects.get(pk=lobby.pk).host == ben


def test_the_first_friend_to_arrive_cannot_shut_the_family_out(pass_time, ana, ben):
    lobby = open_lobby(ana, public=False, size=6)
    pass_time(120, lobby)
    membership.join(lobby.pk, ben)
    pass_time(25, lobby, ben)
    assert not lobby.anyone_may_start
    pass_time(10, lobby, ben)
    assert "Fill with bots and start" in page(ben, lobby)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_a_lobby_never_needs_a_review_before_its_due_time(pass_time, ana, ben, cleo, seed):
    random, people = Random(seed), [ana, ben, cleo]
    lobby = open_lobby(ana, public=bool(seed % 2), size=4)
    for _change in range(8):
        if lobby.status == Lobby.Status.OPEN:
            membership.join(lobby.pk, random.choice(people))
        here = random.sample(people, random.randrange(3))
        for seconds in random.choices([5, 25, 35, 280], k=3):
            pass_time(seconds, lobby, *here, step=seconds)
            members, now = list(lobby.members.all()), timezone.now()
            if lobby.status == Lobby.Status.OPEN and housekeeping._needs_review(lobby, members, now):
                assert lobby.due_at <= now
