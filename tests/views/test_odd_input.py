import pytest
from django.db import connection

from games.models import Game
from tests.support.cast import browser, text_of
from tests.views.routes import ROUTES, undone

ODD = ["9" * 30, "9" * 5000, "-1", "²", "a\0b", "nowhere", "\r\n{%'\"[😀"]


@pytest.fixture(autouse=True)
def _as_strict_as_postgresql(db):
    def execute_without_nul(execute, sql, values, many, context):
        assert not any(isinstance(value, str) and "\0" in value for value in values or ()), sql
        return execute(sql, values, many, context)

    with connection.execute_wrapper(execute_without_nul):
        yield


@pytest.fixture
def failures(scene):
    """Collects the requests that fail, so that one run shows them all."""
    found = []

    def attempt(client, method, path, data=None, **options):
        client.raise_request_exception = False
        with undone(client):
            answer = getattr(client, method)(path, data or {}, **options)
        if answer.status_code >= 500:
            found.append(f"{method} {path[:60]} {str(data)[:150]}: {answer.exc_info[1]!r:.200}")

    yield attempt
    assert found == []


@pytest.mark.parametrize("scene", ["private open", "private running", "public finished"], indirect=True)
def test_odd_values_at_a_table(scene, failures):
    for name, route in ROUTES.items():
        if "slug" in scene.parameters[name] and route.expected(scene).split()[2] < "400":
            for field in route.data:
                for value in ODD:
                    failures(scene.browsers[2], route.method, scene.path(name), route.data | {field: value})


def test_odd_values_elsewhere(scene, failures, settings):
    settings.MAIL_CONFIGURED = True
    for name, route in ROUTES.items():
        if "slug" not in scene.parameters[name]:
            client = scene.browsers[0 if name in ("account_signup", "new_lobby") else 2]
            for field in route.data:
                for value in ODD:
                    failures(client, route.method, scene.path(name), route.data | {field: value})
    for value in ODD:
        failures(scene.browsers[2], "post", scene.path("block"), {"table": value})
        failures(scene.browsers[0], "post", scene.path("join"), {"name": value})
        for field in ("message", "table"):
            failures(scene.browsers[2], "get", scene.path("report"), {field: value})


@pytest.mark.parametrize("scene", ["private open"], indirect=True)
def test_odd_addresses_and_methods(scene, failures):
    host = scene.browsers[2]
    for name, route in ROUTES.items():
        for parameter in scene.parameters[name]:
            odd = {"day": "9999-99-99", "invite": "9" * 16, "slug": "9" * 16, "event": "9" * 16}.get(
                parameter, "9" * 30
            )
            failures(host, route.method, scene.path(name, **{parameter: odd}), route.data)
        for method in ("head", "options", "put", "post"):
            failures(host, method, scene.path(name))


def test_the_error_pages(ana, monkeypatch, settings):
    client = browser(ana, raise_request_exception=False)
    monkeypatch.setattr(Game, "objects", None)
    settings.ALLOWED_HOSTS = ["testserver"]
    for answer, status, words in [
        (client.get("/rules/", HTTP_HOST="another"), 400, "does not answer to the name"),
        (client.post("/language/", "x", content_type="multipart/form-data"), 400, "could not be read"),
        (client.get("/games/?before=x"), 400, "“before” must be a whole number"),
        (client.get("/admin/login/"), 403, "does not give you access"),
        (client.get("/nowhere/"), 404, "not in the deck"),
        (client.get("/"), 500, "We dropped the cards"),
    ]:
        assert (answer.status_code, words in text_of(answer)) == (status, True)
