import subprocess
from xml.etree import ElementTree

import pytest
from django.db.models import F
from django.db.models.functions import Least

from accounts.models import User
from games.models import Game, Seat
from games.tournaments.state import load_tournament
from tests.conftest import require
from tests.support.cast import browser
from tests.support.events import play_heat, reread, started
from tests.support.groups import store_worths

NAMES = [
    "007",
    "1e5",
    "1-2",
    "May 5",
    "5 mai",
    "VRAI",
    "true",
    "-Bob",
    "=1+1",
    '=1&"x"',
    "+1",
    "@Zoé",
    '5" 6',
    'Léa, "la pro"; 😊',
    "Guest 1234",
    "Zoé",
    "Noé",
]
HEADINGS = {
    "en": ["Place", "Player", "Points", "First places", "Rivals’ points", "Heat 1"],
    "fr": ["Rang", "Joueur", "Points", "Premières places", "Points des adversaires", "Manche 1"],
}
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
REPEATED = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}number-columns-repeated"


def open_in_libreoffice(file, locale, profile):
    """As its import dialog offers: UTF-16, split at tabs, commas and semicolons. Dates are detected too."""
    options = f"--infilter=CSV:9/44/59,34,65535,1,,{locale},false,true"
    command = [require("soffice"), f"-env:UserInstallation={profile.as_uri()}", "--headless", options]
    subprocess.run([*command, "--convert-to", "fods", file], cwd=file.parent, check=True, timeout=120)
    rows = ElementTree.parse(file.with_suffix(".fods")).findall(".//{*}table-row")
    return [
        [value_of(cell) for cell in row if len(cell) for _ in range(int(cell.get(REPEATED, 1)))]
        for row in rows
    ]


def value_of(cell):
    kind = cell.get(f"{OFFICE}value-type")
    if kind == "float":
        return float(cell.get(f"{OFFICE}value"))
    return "".join(cell.itertext()).strip() if kind == "string" else kind


@pytest.mark.slow
def test_libreoffice_reads_every_cell_of_the_standings_in_both_languages(ana, tmp_path):
    event = started(
        ana, *(User.objects.create_user(f"u{n}", display_name=name) for n, name in enumerate(NAMES))
    )
    play_heat(event)
    Seat.objects.update(place=Least(F("index") + 1, 4))  # a tie at a table of five gives half points
    for game in Game.objects.all():
        store_worths(game)
    expected = [
        [one.rank, one.entry.name, one.points, one.firsts, one.rivals_points, one.by_heat[1]]
        for one in load_tournament(reread(event)).standings
    ]
    assert any(row[2] % 1 for row in expected)
    for language, locale in {"en": 4105, "fr": 3084}.items():  # LibreOffice's numbers for en-CA and fr-CA
        answer = browser(ana).get(
            f"{event.get_absolute_url()}standings.csv", headers={"Accept-Language": language}
        )
        (file := tmp_path / f"{language}.csv").write_bytes(answer.content)
        assert open_in_libreoffice(file, locale, tmp_path / "profile") == [HEADINGS[language], *expected]
