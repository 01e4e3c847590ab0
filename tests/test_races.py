"""Two requests that arrive together must end as if one had come after the other."""

from functools import partial

import pytest
from django.contrib.messages import get_messages
from django.urls import reverse

from games.models import Career, Game, Lobby
from tests.support.cast import (
    HTMX,
    arrange_table,
    browser,
    finished_game,
    open_lobby,
    start_game,
    table_of,
)
from tests.support.databases import at_once

pytestmark = [pytest.mark.locking, pytest.mark.django_db(transaction=True)]

OK, NO_CONTENT, REDIRECT, CONFLICT = 200, 204, 302, 409


def post(user, view, argument, **data):
    """A request from htmx, logged in and ready to be sent."""
    return partial(browser(user).post, reverse(view, args=[argument]), data, headers=HTMX)


def play(user, game, cards):
    return post(user, "table_command", game.lobby.slug, do="play", cards=cards, token=table_of(game).token)


def race(*requests):
    responses = at_once(*requests)
    for response in responses:
        if isinstance(response, Exception):
            raise response
    return responses


def statuses(responses):
    return sorted(response.status_code for response in responses)


def let_in(people, responses):
    """Whoever is too late gets an error page, or is sent back to the table with a message."""
    return [
        person
        for person, answer in zip(people, responses, strict=True)
        if answer.status_code == REDIRECT and not list(get_messages(answer.wsgi_request))
    ]


def waiting_in(lobby):
    return [member.user for member in lobby.members.all()]


def seated_at(game):
    return [seat.user for seat in game.seats.order_by("index")]


def test_the_last_seat_of_a_lobby_goes_to_one_person(ana, ben, cleo, stranger):
    lobby, rivals = open_lobby(ana, ben, size=3), [cleo, stranger]
    responses = race(*(post(person, "join", lobby.slug) for person in rivals))
    assert waiting_in(lobby) == [ana, ben, *let_in(rivals, responses)]
    assert len(waiting_in(lobby)) == 3


def test_start_pressed_twice_deals_once(ana, ben, cleo):
    lobby = open_lobby(ana, ben, cleo)
    responses = race(post(ana, "start", lobby.slug), post(ana, "start", lobby.slug))
    assert statuses(responses) == [NO_CONTENT, NO_CONTENT]
    assert set(seated_at(Game.objects.get())) == {ana, ben, cleo}


def test_someone_who_joins_as_the_game_starts_is_dealt_in_or_told_no(ana, ben, cleo, stranger):
    lobby = open_lobby(ana, ben, cleo, size=4)
    joined, started = race(post(stranger, "join", lobby.slug), post(ana, "start", lobby.slug))
    assert started.status_code == NO_CONTENT
    assert joined.status_code in (REDIRECT, CONFLICT)
    assert set(seated_at(Game.objects.get())) == {ana, ben, cleo, *let_in([stranger], [joined])}
    lobby.refresh_from_db()
    assert (lobby.status, waiting_in(lobby)) == (Lobby.Status.STARTED, [])


def test_a_move_sent_twice_is_made_once(ana, ben, cleo):
    game = start_game(ana, ben, cleo)
    arrange_table(game, ["6C 6C 7D 9H", "KC KH QS", "KS QS 9H"])
    assert statuses(race(play(ana, game, "6C"), play(ana, game, "6C"))) == [OK, OK]
    assert game.moves.count() == 1
    assert table_of(game).state.hands[0] == ("6C", "7D", "9H")


def test_two_offers_of_a_rematch_open_one_lobby(ana, ben, cleo):
    old = finished_game(ana, ben, cleo).lobby
    responses = race(post(ana, "rematch", old.slug), post(ben, "rematch", old.slug))
    [new] = Lobby.objects.exclude(pk=old.pk)
    assert [response.headers["HX-Redirect"] for response in responses] == [new.get_absolute_url()] * 2
    assert set(waiting_in(new)) == {ana, ben}


def test_a_bots_seat_goes_to_one_latecomer(ana, ben, cleo, stranger):
    game, rivals = start_game(ana, ben, bots=["easy"], public=False), [cleo, stranger]
    responses = race(*(post(person, "join", game.lobby.slug) for person in rivals))
    assert seated_at(game) == [ana, ben, *let_in(rivals, responses)]


@pytest.mark.parametrize("earlier_games", [0, 7])
def test_two_games_that_end_together_both_count_in_each_career(ana, ben, cleo, earlier_games):
    if earlier_games:
        Career.objects.bulk_create(Career(user=person, games=earlier_games) for person in (ana, ben, cleo))
    # The seats are in opposite orders, which would deadlock if careers were locked by seat.
    one, other = start_game(ana, ben, cleo), start_game(cleo, ben, ana)
    for game in (one, other):
        arrange_table(game, ["6C 6D", "KC KH", "KS QS 9H"], rounds=(1, 2, 3))
    assert statuses(race(play(ana, one, "6C 6D"), play(cleo, other, "6C 6D"))) == [OK, OK]
    careers = {
        career.user: (career.games, career.rated_games, career.wins) for career in Career.objects.all()
    }
    games = earlier_games + 2
    assert careers == {ana: (games, 2, 1), ben: (games, 2, 0), cleo: (games, 2, 1)}
