"""Sites as releases left them. Never edit one: add another when a release changes the tables.

Each is the SQL dump of a site after `demo`, where Ana, Ben and Cléo then began a private game with no timer.
"""

import asyncio
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support.kept import kept_folder
from tests.support.servers import DATABASE_FILE, SCHEMA_SOURCES, Site
from tests.support.visitor import PASSWORD, Visitor

STORED_SITES = sorted(Path(__file__).with_name("stored_sites").glob("*.sql"))
PLAYERS = ("Ana", "Ben", "Cléo")


def unpack(file, dump=STORED_SITES[-1]):
    with closing(sqlite3.connect(file)) as database:
        database.executescript(dump.read_text(encoding="utf-8"))
    return file


def unpack_migrated(file):
    """The latest of them with today's tables, for a test that is not about migrating it."""

    def migrate(folder):
        unpack(folder / DATABASE_FILE)
        Site(folder).manage("migrate", check=True)

    sources = (*SCHEMA_SOURCES, "tests/hosting/stored_sites/*")
    return Path(shutil.copy(kept_folder("stored", sources, migrate) / DATABASE_FILE, file))


def ask(file, query):
    with closing(sqlite3.connect(file)) as database, database:
        return database.execute(query).fetchall()


def table_paths(file, status):
    query = (
        f"SELECT slug FROM games_lobby JOIN games_game ON id = lobby_id WHERE games_game.status = '{status}'"
    )
    return [f"/table/{slug}/" for (slug,) in ask(file, query)]


async def log_in(url, name):
    visitor = Visitor(url)
    response = await visitor.post("/accounts/login/", login=name, password=PASSWORD)
    assert response.status_code == 302, response.text
    return visitor


async def finish_game(visitors, path):
    sockets = [await visitor.socket(path) for visitor in visitors]
    await asyncio.gather(*(socket.play_to_the_end() for socket in sockets))
    for socket in sockets:
        await socket.close()
