"""Changes that share a commit, or compete for a game, behave as they would one after another."""

from functools import partial

import pytest
from django.db import OperationalError, connection
from django.db.models import F

from games import news
from games.errors import Conflict
from games.locking import update_unlocked
from games.models import Game
from games.play import handlers, storage
from games.play.commands import Command
from games.play.commit import Change, change_all, change_without_waiting
from tests.support.cast import arrange_table, start_game, table_of
from tests.support.databases import at_once

pytestmark = [pytest.mark.locking, pytest.mark.django_db(transaction=True)]


@pytest.fixture
def games(ana, ben, cleo):
    started = [start_game(ana, ben, cleo) for _game in range(3)]
    for game in started:
        arrange_table(game, ["9C KD QD", "KH QH", "KS QS"])
    return started


@pytest.fixture
def heard(games, monkeypatch):
    tables = []

    def put(item):
        assert not connection.in_atomic_block
        tables.append(item.game_id)

    monkeypatch.setattr(news.outbox, "put", put)
    return tables


def playing(game, card="9C"):
    table = table_of(game)
    command = Command("play", table.token, (card,))
    return Change(game.pk, partial(handlers.apply_command, table.players[0].user_id, command))


def break_saving(monkeypatch, game, error):
    save = storage.save

    def failing(before, after, *rest):
        if before.id != game.pk:
            return save(before, after, *rest)
        if not storage.saves_in_one_statement(before, after):  # one statement cannot fail halfway
            save(before, after, *rest)
        raise error

    monkeypatch.setattr(storage, "save", failing)


def test_a_double_click_and_a_refusal_leave_the_others_alone(games, heard):
    first, second, third = games
    commands = [playing(first), playing(first), playing(second, "KD"), playing(third)]
    played, repeated, refused, last = change_all(commands)
    assert (played.move_count, repeated, type(refused), last.move_count) == (1, None, Conflict, 1)
    assert [game.moves.count() for game in games] == [1, 0, 1]
    assert heard == [first.pk, third.pk]


def test_a_shared_commit_takes_only_moves_that_cannot_wait_for_a_lock(games, heard):
    first, second, third = games
    commands = [playing(first), playing(first), playing(second, "KD"), playing(third)]
    done = [bool(outcome) for outcome in change_without_waiting(commands)]
    is_shared = connection.vendor == "postgresql"  # SQLite has no use for it
    assert done == [is_shared, False, False, is_shared]
    assert [game.moves.count() for game in games] == [is_shared, 0, is_shared]
    assert heard == [first.pk, third.pk] * is_shared


def test_a_broken_game_is_undone_alone(games, heard, monkeypatch):
    break_saving(monkeypatch, games[1], error := ValueError())
    assert change_all([playing(game) for game in games])[1] is error
    assert [game.moves.count() for game in games] == [1, 0, 1]
    assert heard == [games[0].pk, games[2].pk]


def test_in_an_outage_nothing_is_stored_cached_or_shown(games, heard, monkeypatch):
    break_saving(monkeypatch, games[2], OperationalError())
    with pytest.raises(OperationalError):
        change_all([playing(game) for game in games])
    assert [(game.moves.count(), storage.cached(game.pk).move_count) for game in games] == [(0, 0)] * 3
    assert heard == []


def test_a_change_gets_through_at_a_table_that_moves_on_whenever_it_can(games, heard):
    game, move = games[0], playing(games[0])
    first_revision = table_of(game).revision

    def move_on_unless_locked():
        if connection.vendor == "sqlite":
            connection.cursor().execute("PRAGMA busy_timeout = 0")
        update_unlocked(Game.objects.filter(pk=game.pk), revision=F("revision") + 1)

    def overtaken(table, now):
        at_once(move_on_unless_locked)
        return move.transition(table, now)

    [played] = change_all([Change(game.pk, overtaken)])
    assert (game.moves.count(), heard) == (1, [game.pk])
    overtakings = 0 if connection.vendor == "sqlite" else 2  # SQLite takes its lock first
    assert played.revision == table_of(game).revision == first_revision + overtakings + 1
