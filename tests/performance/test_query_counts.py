"""No page, and no move, makes more queries as the database fills."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.data import archive
from games.play import storage
from games.play.commands import Command
from games.solo.levels import record_against_bots
from tests.support.cast import arrange_table, browser, open_lobby, start_game, submit

# The session, the user their notices and whether they are in a group are among these.
MOST_QUERIES = {"home": 10, "my_games": 6, "profile": 12, "leaderboard": 5, "admin:index": 12}
MOST_QUERIES_AN_ADMIN_LIST = 6


def count_queries(client, pages):
    counts = {}
    for name, path in pages.items():
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200, name
        counts[name] = len(queries)
    return counts


def test_pages_and_admin_lists_make_a_fixed_number_of_queries(owner, ana, ben):
    client, pages = browser(owner), archive.pages(owner)
    client.get("/")  # the day's first visit renews the session
    counts = []
    for games, tables in ((2, 1), (300, 4)):
        archive.add_games(owner, games)
        for _table in range(tables):
            start_game(ana, ben, owner)
        for host in (ana, ben)[:tables]:
            open_lobby(host, owner)
        counts.append(count_queries(client, pages))
    few, many = counts
    assert many == few
    assert {
        name: n for name, n in many.items() if n > MOST_QUERIES.get(name, MOST_QUERIES_AN_ADMIN_LIST)
    } == {}


@pytest.mark.parametrize(
    ("do", "cards", "rows_logged"), [("play", ("9C",), 1), ("draw", (), 2)], ids=["play", "draw and pass"]
)
def test_a_move_is_one_update_and_an_insert_for_each_row_of_the_log(ana, ben, cleo, do, cards, rows_logged):
    game = start_game(ana, ben, cleo)
    table = arrange_table(game, ["9C KD QD" if cards else "KD QD", "KH QH", "KS QS"])
    storage.remember(table)  # as its commit would, outside a test's transaction
    with CaptureQueriesContext(connection) as queries:
        assert submit(game.pk, table.players[0].user_id, Command(do, table.token, cards))
    statements = [query["sql"].split()[0] for query in queries if "SAVEPOINT" not in query["sql"]]
    assert statements == ["UPDATE"] + ["INSERT"] * rows_logged


def test_a_record_against_bots_reads_only_the_players_own_games(ana):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL plans from its statistics")
    with CaptureQueriesContext(connection) as queries:
        record_against_bots(ana)
    [query] = queries
    [(*_ids, first_step), *_others] = connection.cursor().execute(f"EXPLAIN QUERY PLAN {query['sql']}")
    assert "games_seat" in first_step
    assert "(user_id=?)" in first_step
