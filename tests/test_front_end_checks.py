"""scripts/check-front-end, run on a few files of its own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

from tests.conftest import require
from tests.support.servers import ROOT

TOOLS = Path(sys.executable).parent
SETUP = "scripts/check-front-end biome.json globals.d.ts package.json pyproject.toml tsconfig.json"
MAIN, LINKED = "crazy8site/static/js/main.js", "crazy8site/static/linked/main.js"
OLD_FILES = {
    "js/old.js": "export function twice(n) { debugger; return 2 * n }",
    "old.css": "a{colr:red}",
    "old.html": "<div><div><p>\n1</p></div></div>",
}


@pytest.fixture
def check(tmp_path):
    """``check(files)`` runs the script on these files and on ``OLD_FILES``, which are listed as unchecked."""
    require("node")
    require("djlint", str(TOOLS / "djlint"))
    require(str(ROOT / "node_modules/.bin/biome"))  # the first run of the script installs it
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    path = os.pathsep.join([str(TOOLS), os.environ["PATH"]])
    for folder in ("scripts", "js"):
        (tmp_path / folder).mkdir()
    for name in (MAIN, LINKED):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    for name in SETUP.split():
        shutil.copy(ROOT / name, tmp_path / name)

    def run(files, *options):
        for name, text in {
            "scripts/unchecked-front-end.txt": "\n".join(OLD_FILES),
            **OLD_FILES,
            **files,
        }.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        command = [sys.executable, tmp_path / "scripts/check-front-end", *options]
        return subprocess.run(
            command, env={**os.environ, "PATH": path}, capture_output=True, text=True, timeout=120
        )

    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text", "failed"),
    [
        ("js/new.js", "debugger;\n", "Biome"),
        ("js/new.js", "export const  one = 1\n", "Biome"),
        ("new.css", "a {\n  colr: red;\n}\n", "Biome"),
        ("new.css", "a{color:red}\n", "Biome"),
        ("js/new.js", 'import "./old.js";\n\nexport const same = (untyped) => untyped;\n', "tsc"),
        ("js/new.js", "htmx.noSuchFunction();\n", "tsc"),
        (MAIN, 'htmx.trigger(document.body, "changed");\n', "the linked script"),
        ("new.html", OLD_FILES["old.html"], "djlint"),
        (
            "scripts/unchecked-front-end.txt",
            "\n".join([*OLD_FILES, "gone.js"]),
            "the list of unchecked files",
        ),
    ],
)
def test_each_fault_fails_its_own_check(check, name, text, failed):
    result = check({name: text})
    assert (result.returncode, result.stderr.splitlines()[-1]) == (1, f"Failed: {failed}.")


@pytest.mark.slow
def test_fixing_formats_new_files_and_leaves_listed_ones_alone(check, tmp_path):
    message = "{% blocktranslate %}One\n      two {{ n }}{% endblocktranslate %}"
    attribute = 'class="a{% if b %} b{% endif %}{% if c %} c{% else %} d{% endif %}"'
    new_files = {
        "js/new.js": "import {twice} from './old.js'\nhtmx.trigger(document.body,`${twice(1)}`)",
        "new.css": "a{color:red}",
        "new.html": f'<div><h1><bdi>{{% include "a.html" %}}</bdi></h1><p {attribute}>{message}</p></div>',
    }
    result = check(new_files, "--fix")
    assert result.returncode == 0, result.stdout + result.stderr
    now = {name: (tmp_path / name).read_text(encoding="utf-8") for name in OLD_FILES | new_files}
    assert [name for name, text in (OLD_FILES | new_files).items() if now[name] != text] == list(new_files)
    assert message in now["new.html"]
    assert attribute in now["new.html"]


def test_the_types_of_htmx_are_those_of_the_version_that_is_served():
    version = json.loads((ROOT / "package.json").read_bytes())["devDependencies"]["htmx.org"]
    assert f"version: '{version}'" in Path(finders.find("django_htmx/htmx-2.js")).read_text(encoding="utf-8")
