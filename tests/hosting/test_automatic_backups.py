import os
import time
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from crazy8site import __version__
from crazy8site.hosting.backups import automatic
from games.models import Game
from tests.hosting.failures import refusal
from tests.hosting.stored import STORED_SITES, ask, unpack
from tests.support.cast import browser, start_game, text_of
from tests.support.servers import Site


def day(ago):
    return timezone.localdate() - timedelta(days=ago)


@pytest.fixture
def database(tmp_path, monkeypatch, settings):
    """An old site, which has backups from 13 and 14 days ago and a file of the host's own."""
    settings.DATA_DIR = tmp_path
    monkeypatch.setitem(connection.settings_dict, "NAME", file := unpack(tmp_path / "database"))
    ask(file, f"UPDATE django_migrations SET applied = '{day(100)} 12:00:00'")
    automatic.folder().mkdir()
    for ago in (13, 14):
        for name in (f"daily-{day(ago)}", f"before-migration-{day(ago)}-30"):
            (automatic.folder() / f"{name}.sqlite3").touch()
    (automatic.folder() / f"mine-{day(100)}.sqlite3").touch()
    return file


def backups():
    return {file.stem for file in automatic.folder().iterdir()}


def test_there_is_one_a_day_and_each_goes_after_14_days(database):
    automatic.back_up_and_expire()
    ask(database, "UPDATE accounts_user SET theme = 'light'")
    automatic.back_up_and_expire()

    kept = {f"daily-{day(0)}", f"daily-{day(13)}", f"before-migration-{day(13)}-30", f"mine-{day(100)}"}
    assert backups() == kept
    today = automatic.folder() / f"daily-{day(0)}.sqlite3"
    assert ask(today, "SELECT DISTINCT theme FROM accounts_user") == [("auto",)]
    assert today.stat().st_mode & 0o777 == 0o600


def test_old_ones_stay_when_the_database_has_been_lost_or_damaged(database):
    before = backups()
    ask(database, "UPDATE django_migrations SET applied = datetime()")  # a start made a new one
    ask(database, "DELETE FROM accounts_user")
    automatic.back_up_and_expire()
    database.write_text("not SQLite" * 100)
    with pytest.raises(CommandError, match="damaged"):
        automatic.back_up_and_expire()
    assert backups() == before


def test_no_migration_runs_without_a_backup_from_just_before(tmp_path):
    migrations = "SELECT app, name FROM django_migrations"
    database, site = unpack(tmp_path / "crazy8.sqlite3", STORED_SITES[0]), Site(tmp_path)
    before = ask(database, migrations)

    (tmp_path / "backups").touch()  # in the folder's way
    assert "was not upgraded" in refusal(site.manage("resetlink", "Ana"))
    (tmp_path / "backups").unlink()
    site.manage("migrate", check=True)

    [backup] = (tmp_path / "backups").iterdir()
    assert ask(backup, migrations) == before != ask(database, migrations)


def test_the_privacy_page_says_how_long_they_are_kept(db):
    assert "leaves the site’s own backups within 14 days" in text_of(browser().get("/privacy/"))


def test_the_admin_shows_the_last_backup_the_version_and_the_last_weeks(owner, ana, ben, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    *_this_week, earlier = [start_game(*people, bots=["easy"]) for people in ([ana, ben], [ana], [ben])]
    Game.objects.filter(pk=earlier.pk).update(started_at=timezone.now() - timedelta(days=10))

    def front_page():
        return text_of(browser(owner).get("/admin/"))

    assert f"Crazy 8 {__version__} There is no backup yet" in (page := front_page())
    for ago, figures in ((0, "2 2"), (7, "1 1"), (14, "0 0")):
        assert f"– {day(ago):%B} {day(ago).day} {figures}" in page

    call_command("backup", tmp_path / "tonight")
    assert "Last good backup" in (page := front_page())
    assert (str(tmp_path / "tonight") in page, "overdue" in page) == (True, False)
    os.utime(tmp_path / "last-backup", (0, time.time() - 3 * 24 * 3600))
    assert "overdue" in front_page()
