from urllib.parse import quote
from zlib import crc32

import psycopg
import pytest

from tests.conftest import require
from tests.hosting.failures import refusal
from tests.support.servers import PATIENCE, PostgreSQL, Site, wait_until


@pytest.fixture(scope="module")
def postgresql():
    require("postgres")
    with PostgreSQL() as server:
        yield server


def ask(postgresql, statement):
    with psycopg.connect(postgresql.url, autocommit=True) as session:
        cursor = session.execute(statement)
        return cursor.fetchall() if cursor.description else []


def test_the_claim_is_retaken_after_a_restart_and_a_server_that_lost_it_stops(postgresql):
    with Site(DATABASE_URL=postgresql.url) as site:
        postgresql.stop()
        postgresql.start()
        held = "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND granted"
        wait_until(lambda: ask(postgresql, held), "the claim to be retaken", patience=20)

        with site.frozen():
            postgresql.stop()
            postgresql.start()
            rival = psycopg.connect(postgresql.url, autocommit=True)
            rival.execute("SELECT pg_advisory_lock(%s)", [crc32(b"crazy8 serving")])
        with rival:
            assert site.process.wait(PATIENCE) == 1
        assert "Another Crazy 8 process is using this database" in site.log


def test_an_empty_database_that_is_not_utf8_is_refused_and_a_used_one_gets_a_warning(postgresql, tmp_path):
    ask(postgresql, "CREATE DATABASE plain ENCODING SQL_ASCII TEMPLATE template0")
    site = Site(tmp_path, DATABASE_URL=postgresql.url.removesuffix("postgres") + "plain")
    line = refusal(site.manage("serve", "--port", 0))
    assert ("SQL_ASCII" in line, "createdb --encoding=UTF8" in line) == (True, True)

    assert site.manage("migrate").returncode == 0  # Django's own command, which asks no questions
    with site:
        wait_until(lambda: "SQL_ASCII" in site.log, "the warning")
    assert "is running at" in site.log.splitlines()[0]
    assert "crazy8 backup" in site.log


def test_a_socket_s_folder_may_be_percent_encoded(postgresql, tmp_path):
    folder = postgresql.folder / "Run Here"
    folder.mkdir()
    folder.chmod(0o777)
    postgresql.stop()
    command = [*postgresql.process.args[:-1], folder]  # the last is the value of -k
    postgresql.launch(command, cwd=postgresql.folder, user=postgresql.folder.stat().st_uid)
    url = f"postgresql://crazy8@{quote(str(folder), safe='')}:{postgresql.port}/postgres"
    ask_its_name = (
        "from django.db import connection as c; print(c.cursor().execute('SELECT user').fetchone())"
    )
    assert Site(tmp_path, DATABASE_URL=url).run(ask_its_name) == "('crazy8',)"
