import re
import subprocess
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

from crazy8site.hosting.bundles import Bundle, all_bundles
from crazy8site.hosting.joining import CannotJoin
from crazy8site.hosting.static_files import collect_if_changed
from tests.conftest import require
from tests.support.cast import browser, finished_game, open_lobby

LINKED = re.compile(r'<(?:link rel="stylesheet" href|script type="module" src)="/static/([^"]+)"')


@pytest.fixture
def collected(settings, tmp_path):
    settings.STATIC_ROOT = tmp_path
    collect_if_changed()
    return tmp_path


def test_every_bundle_of_scripts_is_valid_javascript():
    """This catches what joining cannot see without parsing, such as an ``await`` outside any function."""
    scripts = [bundle for bundle in all_bundles() if bundle.suffix == ".js"]
    assert any("js/table.js" in bundle.sources for bundle in scripts)
    for bundle in scripts:
        text = bundle.text(lambda name: Path(finders.find(name)).read_text(encoding="utf-8"))
        command = [require("node"), "--input-type=module", "--check"]
        result = subprocess.run(command, input=text, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr


def test_a_page_links_to_one_sheet_and_one_script_except_in_development(collected, settings, ana, ben):
    finished = f"/table/{finished_game(ana, ben, bots=['easy']).lobby.slug}/"
    pages = [
        "/",
        "/play/new/",
        "/nowhere/",
        open_lobby(ana).get_absolute_url(),
        finished,
        f"{finished}review/",
    ]
    for path in pages:
        sheet, script = LINKED.findall(browser(ana).get(path).text)
        assert "--felt:" in (collected / sheet).read_text(encoding="utf-8")
        assert (collected / script).read_text(encoding="utf-8").count("function toast(") == 1
        assert (collected / f"{script}.gz").exists()

    settings.DEBUG = True
    assert {"css/base.css", "js/site.js", "js/table.js"} < set(
        LINKED.findall(browser(ana).get(finished).text)
    )


def test_a_change_to_the_templates_alone_makes_the_bundles_again(collected, settings):
    bundle = collected / all_bundles().pop().name
    bundle.unlink()
    collect_if_changed()
    assert not bundle.exists()
    settings.PAGE_VERSION = "next"
    collect_if_changed()
    assert bundle.exists()


def test_a_tag_that_a_bundle_would_lose_is_refused():
    with pytest.raises(CannotJoin, match="print"):
        Bundle.listed_in('<link rel="stylesheet" href="/static/css/a.css" media="print">')
