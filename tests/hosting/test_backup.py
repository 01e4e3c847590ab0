import asyncio
import os
import shlex
import shutil
import signal
import subprocess

import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from crazy8site.hosting.backups import keys
from tests.conftest import require
from tests.hosting.failures import refusal
from tests.hosting.stored import PLAYERS, STORED_SITES, ask, finish_game, log_in, table_paths, unpack
from tests.support.servers import Site, migrated_sqlite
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
KEY = "a key that the host chose " * 2 + "alone"
LONG_NAME = "\u091c\u093c" * 40  # what 40 of U+095B became once normalised


def succeed(result):
    assert result.returncode == 0, result.stderr
    return result


def new_machine(folder, **environment):
    folder.mkdir()
    return Site(folder, CRAZY8_RATE_LIMITS="off", **environment)


@pytest.fixture
def database(tmp_path, monkeypatch, settings):
    """A stored site that commands in this process take for theirs."""
    settings.DATA_DIR, settings.SECRET_KEY_FILE = tmp_path, tmp_path / "secret-key"
    settings.SECRET_KEY_FILE.write_text(KEY)
    monkeypatch.setitem(connection.settings_dict, "NAME", file := unpack(tmp_path / "database"))
    return file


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


async def test_one_file_brings_a_site_to_a_new_machine_with_everyone_signed_in(stored_site, tmp_path):
    old, backup = Site(stored_site.folder, CRAZY8_SECRET_KEY=KEY), tmp_path / "backup"
    with old:
        ana = await log_in(old.url, "Ana")
    assert succeed(old.manage("backup", backup)).stderr == ""

    # A shell without the variable says what it could not save, and spares the whole backup.
    assert "not the secret key" in succeed(stored_site.manage("backup", tmp_path / "keyless")).stderr
    assert "Choose another name" in refusal(stored_site.manage("backup", backup))

    new = new_machine(tmp_path / "new")
    (new.folder / "secret-key").write_text("made by a first start")
    disagreeing = Site(new.folder, CRAZY8_SECRET_KEY="another key " * 5)
    assert "Unset it" in refusal(disagreeing.manage("restore", backup))
    assert not (new.folder / "crazy8.sqlite3").exists()

    printed = succeed(new.manage("restore", backup)).stdout
    [former] = new.folder.glob("secret-key.*")
    assert (former.read_text(), str(former) in printed) == ("made by a first start", True)
    for name in ("secret-key", former.name, "crazy8.sqlite3"):
        assert (new.folder / name).stat().st_mode & 0o777 == 0o600
    with new:
        ana.url = new.url
        assert (await ana.get("/accounts/password/change/")).status_code == 200


def test_a_backup_of_an_earlier_release_restores_when_asked_and_says_what_it_lacks(stored_site, tmp_path):
    backup = unpack(tmp_path / "backup", STORED_SITES[0])
    ask(backup, "INSERT INTO django_session VALUES ('guest', 'e30:1:signed-with-a-lost-key', '2100-01-01')")
    assert "add --replace" in refusal(stored_site.manage("restore", backup))
    assert (
        "copy the old site’s secret-key" in succeed(stored_site.manage("restore", "--replace", backup)).stderr
    )
    assert table_paths(stored_site.folder / "crazy8.sqlite3", "won") == table_paths(backup, "won")


def test_a_restore_that_fails_keeps_the_key_and_one_that_is_cut_short_stops_the_site(database, settings):
    with pytest.raises(CommandError), keys.changing_to("another"):
        raise CommandError
    keys.refuse_half_restored()

    with pytest.raises(KeyboardInterrupt), keys.changing_to("another"):
        raise KeyboardInterrupt
    assert settings.SECRET_KEY_FILE.read_text() == KEY
    assert "restore was interrupted" in refusal(Site(database.parent).manage("serve", "--port", 0))

    with keys.changing_to("another"):
        pass
    keys.refuse_half_restored()
    assert settings.SECRET_KEY_FILE.read_text() == "another"


def test_a_backup_that_cannot_be_made_says_why(database, tmp_path):
    with pytest.raises(CommandError, match="No such file or directory"):
        call_command("backup", tmp_path / "absent" / "backup")

    database.write_text("not SQLite" * 100)
    with pytest.raises(CommandError, match="damaged"):
        call_command("backup", tmp_path / "backup")

    database.unlink()
    with pytest.raises(CommandError, match="no site to back up"):
        call_command("backup", tmp_path / "backup")


def test_a_backup_replaces_only_an_earlier_one_of_its_site_and_only_once_it_is_good(database, tmp_path):
    backup, letter, served = tmp_path / "backup", tmp_path / "letter", tmp_path / "served"
    call_command("backup", backup)
    ask(database, "UPDATE accounts_user SET theme = 'dark'")
    call_command("backup", backup)
    assert ask(backup, "SELECT DISTINCT theme FROM accounts_user") == [("dark",)]

    def assert_spared(file, cause="Choose another name"):
        before = file.read_bytes()
        with pytest.raises(CommandError, match=cause):
            call_command("backup", file)
        assert file.read_bytes() == before

    letter.write_text("Dear Julie")
    served.write_bytes(backup.read_bytes())
    ask(served, "PRAGMA journal_mode=WAL")
    for file in (letter, served, database, unpack(tmp_path / "of an earlier release")):
        assert_spared(file)
    ask(database, "UPDATE django_migrations SET applied = '2001-01-01 00:00:00'")  # another site's
    assert_spared(backup)
    database.write_text("not SQLite" * 100)
    assert_spared(backup, "damaged")


def test_only_a_whole_backup_from_a_known_release_is_restored(tmp_path):
    backup = unpack(tmp_path / "backup")
    ask(backup, "INSERT INTO django_migrations (app, name, applied) VALUES ('games', '9999_future', '')")
    with pytest.raises(CommandError, match="newer release"):
        call_command("restore", backup)

    backup.write_bytes(backup.read_bytes()[:-50_000])
    with pytest.raises(CommandError, match="damaged"):
        call_command("restore", backup)


async def test_a_site_moves_to_postgresql_and_is_backed_up_from_there(stored_site, postgresql, tmp_path):
    sqlite = stored_site.folder / "crazy8.sqlite3"
    [path] = table_paths(sqlite, "playing")
    ask(sqlite, f"UPDATE games_playergroup SET name = '{LONG_NAME}'")
    moved, backup = Site(stored_site.folder, DATABASE_URL=postgresql.url), tmp_path / "backup"
    with stored_site:
        people = [await log_in(stored_site.url, name) for name in PLAYERS]
        assert "Stop the site" in refusal(moved.manage("restore", sqlite))
    succeed(stored_site.manage("backup", tmp_path / "move"))
    rows = stored_site.run(EVERY_ROW).splitlines()
    succeed(moved.manage("restore", tmp_path / "move"))

    marker = stored_site.folder / "moved-to-postgresql"
    assert "has moved to postgresql://" in refusal(stored_site.manage("backup", backup))
    marker.unlink()  # as after a move under 1.1.0
    moved.run("from crazy8site.hosting.preparation import migrate; migrate()")
    assert str(marker) in refusal(stored_site.manage("serve", "--port", 0))

    succeed(moved.manage("backup", backup))
    assert backup.stat().st_mode & 0o777 == 0o600
    site = new_machine(tmp_path / "new", DATABASE_URL=create_database(postgresql, "restored"))
    succeed(site.manage("restore", backup))

    assert site.run(EVERY_ROW).splitlines() == rows
    site.sql("UPDATE games_report SET title = %s", LONG_NAME)  # as a report on that group would
    with pytest.raises(psycopg.IntegrityError, match="cannot be edited"):
        site.sql("UPDATE games_auditentry SET reason = ''")
    with site:
        for person in people:
            person.url = site.url  # with the session they had before the move
        await finish_game(people, path)
        await (await Visitor(site.url).sign_up("Newcomer")).open_lobby()
        assert "Demo David" in (await (await log_in(site.url, "Maude")).get("/admin/games/report/")).text


def test_postgresql_s_own_programs_replace_nothing_when_they_fail(postgresql, tmp_path):
    """The server wants a password, and a stand-in for each program notes the command line."""
    programs, lines = tmp_path / "programs", tmp_path / "command lines"
    programs.mkdir()
    for name in ("pg_dump", "pg_restore", "psql"):
        (programs / name).write_text(
            f'#!/bin/sh\necho "$@" >> {shlex.quote(str(lines))}\nexec {require(name)} "$@"'
        )
        (programs / name).chmod(0o755)
    with psycopg.connect(postgresql.url, autocommit=True) as server:
        server.execute("CREATE USER host PASSWORD 'hunter2'")
        server.execute("CREATE DATABASE cards OWNER host")
        rules = postgresql.folder / "data" / "pg_hba.conf"
        rules.write_text(f"host all host 127.0.0.1/32 scram-sha-256\n{rules.read_text()}")
        server.execute("SELECT pg_reload_conf()")
    url = f"postgresql://host:hunter2@127.0.0.1:{postgresql.port}/cards"
    site = new_machine(
        tmp_path / "site", DATABASE_URL=url, PATH=f"{programs}{os.pathsep}{os.environ['PATH']}"
    )
    key, dump, backup = site.folder / "secret-key", tmp_path / "crazy8.dump", tmp_path / "backup"

    # A dump made as earlier releases advised, of fewer tables than the database has when it is restored.
    succeed(site.manage("migrate", "games", "0006"))
    subprocess.run([require("pg_dump"), "--format=custom", f"--file={dump}", url], check=True, timeout=120)
    succeed(site.manage("restore", unpack(tmp_path / "SQLite", STORED_SITES[0])))
    key.write_text(KEY)
    succeed(site.manage("backup", backup))
    good = backup.read_bytes()

    wrong = Site(site.folder, DATABASE_URL=url.replace("hunter2", "wrong"))
    assert "password authentication failed" in refusal(wrong.manage("backup", backup))
    assert backup.read_bytes() == good

    key.write_text("a newer key")
    site.sql("REVOKE CREATE ON SCHEMA public FROM public, pg_database_owner")  # tables can still be dropped
    assert "psql failed" in refusal(site.manage("restore", "--replace", backup))
    site.sql("GRANT CREATE ON SCHEMA public TO public")
    assert (key.read_text(), len(site.sql("SELECT 1 FROM accounts_user"))) == ("a newer key", 8)

    assert "holds no secret key" in succeed(site.manage("restore", "--replace", dump)).stdout
    assert site.sql("SELECT 1 FROM accounts_user UNION SELECT 1 FROM games_tournament") == []
    assert ("dbname=cards" in lines.read_text(), "hunter2" in lines.read_text()) == (True, False)

    with pytest.raises(CommandError, match="Set DATABASE_URL"):
        call_command("restore", backup)
    backup.write_bytes(good.replace(b"PGDMP", b"PGDMQ"))
    with pytest.raises(CommandError, match="damaged"):
        call_command("restore", backup)


def create_database(postgresql, name):
    with psycopg.connect(postgresql.url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
    return postgresql.url.removesuffix("postgres") + name


async def test_slips_with_the_key_a_sign_up_and_the_wrong_file_lose_nobody(tmp_path):
    site, stray = new_machine(tmp_path / "site", CRAZY8_SECRET_KEY=KEY), Site(tmp_path / "site")
    shutil.copy(migrated_sqlite(), site.folder)
    with site:
        mamie = Visitor(site.url)
        game = (await mamie.post("/play/bots/")).headers["location"]
    with stray:
        await Visitor(stray.url).post("/play/bots/")
    with site:
        assert "not the secret key" in succeed(stray.manage("backup", tmp_path / "keyless")).stderr
        assert succeed(site.manage("backup", tmp_path / "whole")).stderr == ""
        await mamie.sign_up("Mamie")
    restored = succeed(site.manage("restore", "--replace", tmp_path / "whole"))
    [replaced] = (site.folder / "backups").glob("before-restore-*")
    assert (restored.stderr, str(replaced) in restored.stdout, "Players: 2." in restored.stdout) == (
        "",
        True,
        True,
    )
    assert ask(replaced, "SELECT count(*) FROM accounts_user WHERE username = 'Mamie'") == [(1,)]
    with site:
        assert 'id="hand"' in (await mamie.get(game)).text
