import json
import re
import sqlite3
from contextlib import closing
from importlib import import_module

import msgpack

from games.engine import Action, Event, HouseRules, Record, State, replay
from games.models import Game
from games.play import snapshot
from games.play.table import FeedEntry, Player, Table, TableEvent
from games.screens.region import render
from games.screens.table import public_regions
from tests.hosting.stored import STORED_SITES, unpack
from tests.support.cast import play_out, send, start_game, table_of

# Never edit an entry. When a stored field changes, raise snapshot.VERSION and add one.
FIELDS_BY_VERSION = {
    3: {
        snapshot.Snapshot: "state token since uncalled_since feed nudged_at is_held daily_turns",
        State: "rules seed hands rounds pile stock turn suit announced could_hold direction penalty requested"
        " bound drew shuffles winner recent",
        Action: "seat do cards suit announce target",
        Event: "kind seat cards suit number target",
        TableEvent: "kind seat",
        FeedEntry: "revision event",
    }
}


def test_the_version_changes_with_the_stored_fields():
    stored = FIELDS_BY_VERSION[snapshot.VERSION]
    assert {kind: " ".join(kind.__match_args__) for kind in stored} == stored


def test_every_field_of_a_table_is_stored_somewhere():
    columns = {
        "id",
        "kind",
        "public",
        "in_group",
        "shared",
        "turn_seconds",
        "players",
        "status",
        "pace",
        "revision",
        "move_count",
    }
    assert set(Table._fields) == columns | set(snapshot.Snapshot._fields) | {"unsaved", "worths"}
    assert set(Player._fields) == {
        "learning",
        "program_id",
        "user_id",
        "name",
        "bot",
        "guest",
        "stand_in",
        "timeouts",
        "wants_to_end",
        "host",
        "away_since",
        "avatar",
        "colour",
    }


def test_a_table_comes_back_the_same_from_the_database_and_from_another_process(ana, ben):
    game = start_game(ana, ben, public=False)
    play_out(game, moves=30)
    table = send(game, 0, "pause")
    assert table_of(game) == table
    assert snapshot.load_whole(msgpack.unpackb(msgpack.packb(snapshot.dump_whole(table)))) == table
    assert {type(entry.event) for entry in table_of(game).feed} == {Event, TableEvent}


def test_the_first_releases_snapshots_are_converted_to_what_their_logs_give(tmp_path):
    converted = import_module("games.migrations.0003_name_the_fields").converted
    shortened = import_module("games.migrations.0016_fill_worth_and_shorten_snapshots").converted
    with closing(sqlite3.connect(unpack(tmp_path / "site", STORED_SITES[0]))) as database:
        games = database.execute("SELECT lobby_id, seed, rules, snapshot FROM games_game").fetchall()
        assert len(games) == 4
        for game_id, seed, rules, old in games:
            query = "SELECT seat, verb, cards, suit, announce, target FROM games_move WHERE game_id = ?"
            rows = database.execute(f"{query} ORDER BY sequence", [game_id])
            moves = tuple(Action(s, v, tuple(c.split()), u or None, bool(a), t) for s, v, c, u, a, t in rows)
            stored = snapshot.load(shortened(converted(old), json.loads(rules), seed))
            rules = HouseRules(**json.loads(rules))
            players = ("",) * len(stored.state.hands)
            assert stored.state == replay(Record(players=players, seed=seed, rules=rules, moves=moves))
            assert [stored.token, stored.since] == json.loads(old)[2:4]
            assert len(stored.feed) == len(json.loads(old)[5])


def revisions_told(table, before=None):
    return [
        int(n) for n in re.findall(r"(\d+) [a-z_]+ \d \d", render(public_regions(table, before)["now"], "en"))
    ]


def test_a_table_rebuilt_from_its_log_repeats_no_event_and_tells_the_next(ana, ben, cleo):
    game = start_game(ana, ben, cleo, public=False)
    send(game, 0, "pause")
    send(game, 0, "resume")  # events that the log does not hold
    shown = play_out(game, moves=20)
    Game.objects.update(snapshot="")
    rebuilt = table_of(game)
    assert [entry.event for entry in rebuilt.feed] == [entry.event for entry in shown.feed]
    assert max(revisions_told(rebuilt)) <= max(revisions_told(shown))

    after = play_out(game, moves=shown.move_count + 1)
    assert max(revisions_told(after, shown)) == shown.revision + 1
    assert render(public_regions(after, shown)["now"], "en").count("<li") == 1
