from urllib.robotparser import RobotFileParser

import pytest

from tests.views.routes import ROUTES


@pytest.mark.parametrize("scene", ["public finished"], indirect=True)
def test_a_crawler_may_fetch_every_page_and_index_only_those_about_the_site(scene):
    crawler, robots = scene.browsers[0], RobotFileParser()
    answer = crawler.get("/robots.txt")
    assert (answer.status_code, answer["Content-Type"]) == (200, "text/plain")
    robots.parse(answer.text.splitlines())
    paths = [*map(scene.path, ROUTES), "/admin/", "/nowhere/"]
    assert all(robots.can_fetch("Googlebot", path) for path in paths)
    indexed = {path for path in paths if "noindex" not in crawler.get(path).get("X-Robots-Tag", "")}
    assert indexed == {"/", "/rules/", "/privacy/"}
