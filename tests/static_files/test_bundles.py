import re

import pytest

from crazy8site.hosting.bundles import Bundle, all_bundles
from crazy8site.hosting.static_files import collect_if_changed
from tests.support.cast import browser, finished_game, open_lobby

LINKED = re.compile(r'<(?:link rel="stylesheet" href|script type="module" src)="/static/([^"]+)"')


@pytest.fixture
def collected(settings, tmp_path):
    settings.STATIC_ROOT = tmp_path
    collect_if_changed()
    return tmp_path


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
        assert (collected / f"{sheet}.gz").exists()
        assert re.fullmatch(r"linked/main\.[0-9a-f]{12}\.js", script)
        assert "WebSocket" in (collected / script).read_text(encoding="utf-8")

    settings.DEBUG = True
    assert {"css/base.css", "js/main.js"} < set(LINKED.findall(browser(ana).get(finished).text))


def test_a_change_to_the_templates_alone_makes_the_bundles_again(collected, settings):
    bundle = collected / all_bundles().pop().name
    bundle.unlink()
    collect_if_changed()
    assert not bundle.exists()
    settings.PAGE_VERSION = "next"
    collect_if_changed()
    assert bundle.exists()


def test_a_tag_that_a_bundle_would_lose_is_refused():
    with pytest.raises(ValueError, match="print"):
        Bundle.listed_in('<link rel="stylesheet" href="/static/css/a.css" media="print">')
