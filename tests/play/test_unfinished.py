"""One person may have only so many unfinished games against bots."""

from functools import partial

import pytest

from games.lobbies import start
from games.lobbies.bot_games import play_bots
from games.models import Game, Lobby
from games.play.opening import Entrant, open_game
from tests.support.cast import (
    HTMX,
    browser,
    finished_game,
    open_lobby,
    refused,
    send,
    start_game,
    table_of,
    text_of,
)
from tests.support.databases import at_once

LIMIT = 10
BOTS = ["easy", "easy"]


def leave_unfinished(user, count):
    return [play_bots(user, BOTS) for _game in range(count)]


def test_every_way_to_start_alone_is_refused_until_a_game_ends(ana):
    me, finished = browser(ana), finished_game(ana).get_absolute_url()
    games = leave_unfinished(ana, LIMIT)
    for way in ("/play/bots/", "/daily/", f"{finished}retry/", f"{finished}rematch/"):
        page = me.post(way, follow=True)
        assert "You already have 10 unfinished games" in text_of(page)
        assert all(f'id="resume-{game.lobby.slug}"' in page.text for game in games)
    assert "front page" in me.post(f"{finished}retry/", headers=HTMX).text
    lobby = open_lobby(ana, bots=BOTS)
    with refused("too_many_games"):
        start.start(lobby.pk, ana)
    assert ana.seats.filter(place=None).count() == LIMIT

    send(games[0], table_of(games[0]).seat_of(ana.pk), "end")
    assert start.start(lobby.pk, ana).status == "playing"


def test_games_with_people_and_in_events_are_neither_counted_nor_refused(ana, ben):
    bots = [Entrant(bot="easy", bot_name=name) for name in ("Castor", "Pollux")]
    for alone in (LIMIT - 1, 1):
        leave_unfinished(ana, alone)
        start_game(ana, ben)
        open_game([Entrant(ana), *bots], Lobby(public=False), kind=Game.Kind.EVENT)
    with refused("too_many_games"):
        leave_unfinished(ana, 1)


def test_a_daily_try_that_is_under_way_still_opens_at_the_limit(ana):
    address = browser(ana).post("/daily/").url
    leave_unfinished(ana, LIMIT - 1)
    assert browser(ana).post("/daily/").url == address


@pytest.mark.locking
@pytest.mark.django_db(transaction=True)
def test_requests_sent_together_share_the_last_place(ana):
    leave_unfinished(ana, LIMIT - 1)
    at_once(*[partial(play_bots, ana, BOTS)] * 4)
    assert ana.seats.count() == LIMIT
