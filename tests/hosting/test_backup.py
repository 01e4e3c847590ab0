import asyncio
import signal
import subprocess

import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from tests.conftest import require
from tests.hosting.failures import refusal
from tests.hosting.stored import PLAYERS, STORED_SITES, ask, finish_game, log_in, table_paths, unpack
from tests.support.servers import Site
from tests.support.visitor import Visitor, start_game

EVERY_ROW = """
import json
from django.apps import apps
for model in apps.get_models(include_auto_created=True):
    for row in model._base_manager.order_by("pk").values():
        print(model._meta.label, json.dumps(row, sort_keys=True, default=str))
"""
HALF_SAVED_GAMES = """
SELECT lobby_id FROM games_game WHERE move_count != (SELECT count(*) FROM games_move WHERE game_id = lobby_id)
"""


def succeed(result):
    assert result.returncode == 0, result.stderr


async def test_a_backup_taken_during_play_is_restored_over_a_crashed_site(stored_site, tmp_path):
    database, backup = stored_site.folder / "crazy8.sqlite3", tmp_path / "backup.sqlite3"
    [path] = table_paths(database, "playing")
    with stored_site as site:
        people = [await log_in(site.url, name) for name in PLAYERS]
        hands = [(await person.socket(path)).hand for person in people]

        backing_up = asyncio.create_task(asyncio.to_thread(site.manage, "backup", backup))
        while not backing_up.done():
            await finish_game(people, await start_game(people, length=3))
        succeed(backing_up.result())
        assert backup.stat().st_mode & 0o777 == 0o600
        assert ask(backup, HALF_SAVED_GAMES) == []

        assert "Stop the site" in refusal(site.manage("restore", "--replace", backup))
        site.stop(signal.SIGKILL)
        assert database.with_name("crazy8.sqlite3-wal").stat().st_size
        database.write_bytes(b"damaged" * 1000)
        succeed(site.manage("restore", "--replace", backup))
        site.start()

        # They logged in after the site started, so their sessions were only in the write-ahead log.
        assert [(await person.socket(path)).hand for person in people] == hands


def test_a_restore_does_not_discard_players_unasked(stored_site, tmp_path):
    assert "add --replace" in refusal(stored_site.manage("restore", unpack(tmp_path / "backup")))


def test_a_backup_that_cannot_be_made_says_why(tmp_path, monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "NAME", tmp_path / "database")
    with pytest.raises(CommandError, match="no site to back up"):
        call_command("backup", tmp_path / "backup")

    (tmp_path / "database").write_text("not SQLite" * 100)
    with pytest.raises(CommandError, match="damaged"):
        call_command("backup", tmp_path / "backup")

    (tmp_path / "database").unlink()
    unpack(tmp_path / "database")
    with pytest.raises(CommandError, match="No such file or directory"):
        call_command("backup", tmp_path / "absent" / "backup")

    (tmp_path / "backup").write_text("an earlier one")
    with pytest.raises(CommandError, match="already exists"):
        call_command("backup", tmp_path / "backup")
    assert (tmp_path / "backup").read_text() == "an earlier one"

    monkeypatch.setattr(connection, "vendor", "postgresql")
    with pytest.raises(CommandError, match="pg_dump"):
        call_command("backup", tmp_path / "another")


def test_only_a_whole_backup_from_a_known_release_is_restored(tmp_path):
    backup = unpack(tmp_path / "backup")
    ask(backup, "INSERT INTO django_migrations (app, name, applied) VALUES ('games', '9999_future', '')")
    with pytest.raises(CommandError, match="newer release"):
        call_command("restore", backup)

    backup.write_bytes(backup.read_bytes()[:-50_000])
    with pytest.raises(CommandError, match="damaged"):
        call_command("restore", backup)


async def test_a_site_moves_to_postgresql_and_through_pg_dump(stored_site, postgresql, tmp_path):
    pg_dump, pg_restore = require("pg_dump"), require("pg_restore")
    [path] = table_paths(stored_site.folder / "crazy8.sqlite3", "playing")
    with stored_site:
        people = [await log_in(stored_site.url, name) for name in PLAYERS]
    succeed(stored_site.manage("backup", tmp_path / "backup"))

    moved = Site(stored_site.folder, DATABASE_URL=postgresql.url)
    succeed(moved.manage("restore", unpack(tmp_path / "from an earlier release", STORED_SITES[0])))
    succeed(moved.manage("restore", "--replace", tmp_path / "backup"))

    dump, url = tmp_path / "crazy8.dump", postgresql.url.removesuffix("postgres") + "restored"
    with psycopg.connect(postgresql.url, autocommit=True) as server:
        server.execute("CREATE DATABASE restored")
    run(pg_dump, "--format=custom", f"--file={dump}", postgresql.url)
    run(pg_restore, "--no-owner", "--single-transaction", f"--dbname={url}", dump)

    site = Site(stored_site.folder, DATABASE_URL=url, CRAZY8_RATE_LIMITS="off")
    assert site.run(EVERY_ROW).splitlines() == stored_site.run(EVERY_ROW).splitlines()
    with psycopg.connect(url) as database, pytest.raises(psycopg.IntegrityError, match="cannot be edited"):
        database.execute("UPDATE games_auditentry SET reason = ''")
    with site:
        for person in people:
            person.url = site.url  # with the session they had before the move
        await finish_game(people, path)
        await (await Visitor(site.url).sign_up("Newcomer")).open_lobby()
        assert "Demo David" in (await (await log_in(site.url, "Maude")).get("/admin/games/report/")).text


def run(*command):
    subprocess.run(command, check=True, timeout=120)
