import re

import pytest

from crazy8site import __version__
from tests.hosting.failures import refusal
from tests.hosting.stored import ask
from tests.support.servers import ROOT, Site

HOSTING_DOC = (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8")


def test_help_leads_with_our_commands_and_the_doc_has_each(tmp_path):
    commands = re.findall(r"^  (\w+)  ", Site(tmp_path).manage("--help").stdout, re.MULTILINE)
    ours = {file.stem for file in ROOT.glob("[!.]*/management/commands/[!_]*.py")}
    assert commands[0] == "serve"
    assert set(commands) == (ours - {"runserver"}) | {"createsuperuser"}  # both are Django's
    assert [command for command in commands if f"| `{command}" not in HOSTING_DOC] == []


def test_the_version_is_ours(tmp_path):
    assert Site(tmp_path).manage("--version").stdout == f"crazy8 {__version__}\n"


def test_a_misspelled_setting_is_refused_and_the_doc_has_every_setting(tmp_path):
    line = refusal(Site(tmp_path, CRAZY8_GUEST="off").manage("check"))
    misspelled, *known = re.findall(r"CRAZY8_\w+", line)
    assert misspelled == "CRAZY8_GUEST"
    assert set(known) == set(re.findall(r"^\| `(CRAZY8_\w+)`", HOSTING_DOC, re.MULTILINE))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CRAZY8_URL", "cards.example.org"),
        ("CRAZY8_URL", "https://cards.example.org/play"),
        ("CRAZY8_URL", "https://me:hunter2@cards.example.org"),
        ("CRAZY8_GUESTS", "maybe"),
        ("CRAZY8_TIME_ZONE", "Montreal"),
        ("DATABASE_URL", "postgresql://me:hunter2@127.0.0.1"),
        ("DATABASE_URL", "postgresql://me:1/hunter2@127.0.0.1/crazy8"),
        ("REDIS_URL", "redis://:hunter2@127.0.0.1:port"),
    ],
)
def test_a_bad_setting_is_named_without_its_password(name, value, tmp_path):
    line = refusal(Site(tmp_path, **{name: value}).manage("check"))
    assert line.startswith(name)
    assert "hunter2" not in line


def test_an_https_address_passes_the_deployment_checks(tmp_path):
    site = Site(tmp_path, quick=False, CRAZY8_URL="https://cards.example.org")
    result = site.manage("check", "--deploy", "--fail-level", "WARNING")
    assert result.returncode == 0, result.stderr


def test_an_admin_can_be_made_before_the_first_serve(tmp_path):
    site = Site(tmp_path / "new", DJANGO_SUPERUSER_EMAIL="owner@example.org")
    assert site.manage("createsuperuser", "--no-input", "--username", "Owner").returncode == 0
    assert ask(site.folder / "crazy8.sqlite3", "SELECT username FROM accounts_user") == [("Owner",)]
