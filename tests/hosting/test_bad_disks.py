"""What the host and the players are told when the database is damaged, or its disk is full or read-only."""

import resource
import sqlite3
import subprocess
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from tests.conftest import require
from tests.hosting.failures import refusal
from tests.hosting.stored import PLAYERS, ask, log_in, unpack
from tests.support.servers import Site
from tests.support.visitor import start_game

PAGE_SIZE = 4096


def damage_first_page_of(database, table):
    [(page,)] = ask(database, f"SELECT rootpage FROM sqlite_schema WHERE name = '{table}'")
    with database.open("r+b") as file:
        file.seek((page - 1) * PAGE_SIZE)
        file.write(b"\xff" * PAGE_SIZE)


def put_an_index_out_of_step(database, table):
    """Every page stays well formed, so only a full check finds it."""
    with closing(sqlite3.connect(database)) as editor, editor:
        editor.execute(f"CREATE INDEX stale ON {table} (seat)")
        editor.execute("PRAGMA writable_schema = ON")
        editor.execute("UPDATE sqlite_schema SET sql = replace(sql, '(seat)', '(verb)') WHERE name = 'stale'")


@pytest.mark.parametrize("damage", [damage_first_page_of, put_an_index_out_of_step])
def test_a_damaged_database_gives_no_backup(damage, tmp_path, monkeypatch):
    database = unpack(tmp_path / "database")
    damage(database, "games_move")
    monkeypatch.setitem(connection.settings_dict, "NAME", database)
    with pytest.raises(CommandError, match="is damaged"):
        call_command("backup", tmp_path / "backup")
    assert list(tmp_path.iterdir()) == [database]


@pytest.fixture
def back_up_with_a_small_disk(stored_site, tmp_path):
    """Mounts 4 MB, seen by this command alone, at ``tmp_path / "disk"``, and copies the site there."""
    unshare = [require("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("this system lets no test mount a disk")
    database, disk = stored_site.folder / "crazy8.sqlite3", tmp_path / "disk"
    disk.mkdir()

    def back_up(mishap, data, file):
        site = Site(data)
        script = f'mount -t tmpfs -o size=4m none disk && cp site/crazy8.sqlite3* disk && {mishap}; exec "$@"'
        command = [*unshare, "sh", "-c", script, "sh", *site.command("backup", file)]
        return subprocess.run(
            command, cwd=tmp_path, env=site.environment, capture_output=True, text=True, timeout=120
        )

    ask(database, "PRAGMA journal_mode=WAL")
    return back_up


FILL, MAKE_READ_ONLY = "cat /dev/zero > disk/filler 2> /dev/null", "mount -o remount,ro disk"


@pytest.mark.parametrize("mishap", [FILL, f"rm disk/*-shm && {MAKE_READ_ONLY}"], ids=["full", "read-only"])
def test_a_site_on_a_disk_that_takes_no_writes_is_backed_up_whole(
    mishap, back_up_with_a_small_disk, stored_site, tmp_path
):
    with closing(sqlite3.connect(stored_site.folder / "crazy8.sqlite3", isolation_level=None)) as server:
        if mishap != FILL:  # as after a crash, the latest change is only in the write-ahead log
            server.execute("CREATE TABLE latest (change)")
        result = back_up_with_a_small_disk(mishap, tmp_path / "disk", tmp_path / "backup")
        tables = server.execute("SELECT name FROM sqlite_schema").fetchall()
    assert result.returncode == 0, result.stderr
    assert ask(tmp_path / "backup", "SELECT name FROM sqlite_schema") == [*tables, ("backup_label",)]


def test_a_backup_to_a_full_disk_blames_the_disk(back_up_with_a_small_disk, stored_site, tmp_path):
    line = refusal(back_up_with_a_small_disk(FILL, stored_site.folder, tmp_path / "disk" / "backup"))
    assert "disk is full" in line
    assert "damaged" not in line


async def seat_on_turn(site):
    people = [await log_in(site.url, name) for name in PLAYERS]
    path = await start_game(people, visibility="private")
    sockets = [await person.socket(path) for person in people]
    return next(pair for pair in zip(people, sockets, strict=True) if pair[1].next_command())


async def health(person):
    response = await person.get("/healthz")
    return response.status_code, response.text


async def test_a_damaged_page_fails_the_probe_and_closes_no_socket(stored_site):
    with stored_site as site:
        person, socket = await seat_on_turn(site)
        database = site.folder / "crazy8.sqlite3"
        ask(database, "PRAGMA wal_checkpoint(TRUNCATE)")
        damage_first_page_of(database, "games_move")
        ask(database, "UPDATE accounts_user SET theme = 'dark'")  # so that the server drops its cached pages

        for _ in range(2):
            assert (await socket.refusal_of(**socket.next_command()))[0] == "outage"
        status, text = await health(person)
        assert (status, "damaged database" in text) == (503, True)
        assert site.log.count("The database is damaged") == 1

        [(slug,), *_] = ask(database, "SELECT slug FROM games_lobby ORDER BY id")  # a finished game's
        page = await person.get(f"/table/{slug}/review/")
        assert (page.status_code, "data is damaged" in page.text) == (503, True)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_a_full_disk_is_named_and_the_site_recovers_once_there_is_room(stored_site):
    with stored_site as site:
        person, socket = await seat_on_turn(site)
        returning = await log_in(site.url, "Ana")
        # Below the size of the write-ahead log, and above that of the server's own log.
        room = (site.folder / "crazy8.sqlite3-wal").stat().st_size // 2
        unlimited = resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, (room, unlimited[1]))

        page = await returning.get("/")  # the day's first page renews the session
        assert (page.status_code, "cannot save" in page.text) == (503, True)
        assert (await socket.refusal_of(**socket.next_command()))[0] == "outage"
        status, text = await health(person)
        assert (status, "disk" in text) == (503, True)
        assert site.log.count("The database cannot be written") == 1

        resource.prlimit(site.process.pid, resource.RLIMIT_FSIZE, unlimited)
        revision = socket.now("revision")
        await socket.send(**socket.next_command())
        await socket.until(lambda: socket.now("revision") > revision)
        assert "disk" not in (await health(person))[1]
        assert (await returning.get("/")).status_code == 200
