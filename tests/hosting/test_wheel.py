import re
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import Distribution, distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.hosting.stored import PLAYERS, finish_game
from tests.support.servers import ROOT, Site
from tests.support.visitor import Visitor, start_game


def build(folder):
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(command, cwd=ROOT, check=True, timeout=120)
    [wheel] = folder.glob("*.whl")
    return wheel


def lend_requirements(of, packages, seen, extras=()):
    """Link in what a package declares and nothing else, so that no index is needed."""
    for needed in map(Requirement, of.requires or ()):
        applies = not needed.marker or any(needed.marker.evaluate({"extra": e}) for e in ("", *extras))
        if applies and needed not in seen:
            seen.add(needed)
            found = distribution(needed.name)
            for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
                if not (packages / top).exists():
                    (packages / top).symlink_to(found.locate_file(top))
            lend_requirements(found, packages, seen, needed.extras)


@pytest.fixture
def installed(tmp_path):
    """The `crazy8` command of a new environment."""
    wheel, home = build(tmp_path), tmp_path / "environment"
    venv.create(home, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", home / "bin" / "python"]
    subprocess.run([*pip, "install", "--no-index", "--no-deps", wheel], check=True, timeout=120)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(home)}))
    [metadata] = packages.glob("crazy8-*.dist-info")
    lend_requirements(Distribution.at(metadata), packages, set())
    assert not list((packages / "crazy8site").rglob("*.po"))
    return home / "bin" / "crazy8"


class InstalledSite(Site):
    def __init__(self, program):
        super().__init__(quick=False)
        self.program, self.needs_copies = program, False
        self.environment = {"CRAZY8_DATA_DIR": str(self.folder), "CRAZY8_RATE_LIMITS": "off"}

    def command(self, *arguments):
        return [self.program, *arguments]


async def test_the_installed_wheel_runs_the_whole_site_from_any_folder(installed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with InstalledSite(installed) as site:
        assert f"{installed} createsuperuser" in site.log
        people = [await Visitor(site.url).sign_up(name) for name in PLAYERS]
        path = await start_game(people, length=3)
        assets = re.findall(r'"(/static/[^"]+)"', (await people[0].get(path)).text)
        assert {(await people[0].get(asset)).status_code for asset in assets} == {200}
        await finish_game(people, path)
        for page in ("review/", "review/analysis/"):
            assert (await people[0].get(path + page)).status_code == 200
        assert "Règles" in (await Visitor(site.url, language="fr").get("/")).text
