import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.moderation import actions
from tests.support.cast import HTMX, browser
from tests.support.secrets import secret_holders
from tests.views.routes import ROUTES, SITE_ROUTES, TABLE_ROUTES, site_patterns, undone

SCENES = [f"{who} {stage}" for who in ("public", "private") for stage in ("open", "running", "finished")]
INLINE_CODE = re.compile(r"<script(?![^>]* src=)|<style|<[^>]*\s(style|on[a-z]+|hx-on[^=\s]*)=")


def assert_strict(response):
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy
    assert not INLINE_CODE.search(response.text), response.request["PATH_INFO"]


def walk(scene, routes):
    found = {}
    for route in routes:
        answers = [
            scene.ask(client, route, headers=HTMX) for client in scene.browsers
        ]  # a status, not a redirect
        found[route] = " ".join(str(answer.status_code) for answer in answers)
        for answer, has_place in zip(answers, [False, False, True, True, False], strict=True):
            assert_strict(answer)
            assert secret_holders(answer) == [], route
            assert has_place or scene.message.text not in answer.text, route
            if scene.stage != "finished":
                assert scene.lobby.secret not in answer.text, route
            if scene.stage == "running":
                assert scene.game.seed not in answer.text, route
    assert found == {name: route.expected(scene) for name, route in routes.items()}


def test_every_route_has_an_entry():
    assert dict(site_patterns()).keys() == ROUTES.keys()


@pytest.mark.parametrize("scene", SCENES, indirect=True)
def test_who_may_do_what_at_a_table(scene):
    walk(scene, TABLE_ROUTES)


def test_who_may_do_what_elsewhere(scene, settings):
    settings.AWAY_AFTER = settings.AWAY_TOO_LONG_AFTER = 3600  # however long this takes, nobody has gone away
    walk(scene, SITE_ROUTES)


def test_every_form_renders(scene, settings):
    settings.MAIL_CONFIGURED = True
    for route in (name for name, entry in SITE_ROUTES.items() if entry.method == "post"):
        for client in (scene.browsers[0], scene.browsers[2]):
            answer = client.get(scene.path(route))
            assert answer.status_code in (200, 302, 403, 405), route
            assert_strict(answer)


@pytest.mark.slow
def test_every_write_needs_a_csrf_token(scene):
    client = browser(scene.people[2], enforce_csrf_checks=True)
    for route in ROUTES:
        answer = client.post(scene.path(route), ROUTES[route].data)
        assert (answer.status_code, "out of date" in answer.text) == (403, True), route


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["private open", "private running"], indirect=True)
def test_no_link_changes_anything(scene):
    host = scene.browsers[2]
    for route in ROUTES:
        with undone(host), CaptureQueriesContext(connection) as queries:
            host.get(scene.path(route), ROUTES[route].data)
        writes = [q["sql"] for q in queries if q["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
        assert [
            sql for sql in writes if not re.search('django_session|used_at|SET "(last_seen|seen_at)"', sql)
        ] == []


@pytest.mark.slow
def test_a_banned_player_keeps_only_their_rights_over_their_data(scene):
    *_, ben, moderator = scene.people
    actions.ban(moderator, ben, "Abuse", None)
    still_open = {route for route in ROUTES if scene.ask(scene.browsers[3], route).status_code != 403}
    data_rights = {"privacy", "download_data", "delete_account"}
    assert still_open == data_rights | {
        "account_logout",
        "set_language",
        "dismiss_notice",
        "favicon",
        "switch_person",
    }
