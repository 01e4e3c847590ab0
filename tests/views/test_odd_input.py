import pytest
from django.apps import apps
from django.db import connection

from games.models import Game
from tests.support.cast import browser, text_of
from tests.views.routes import ROUTES, undone

ODD = ["9" * 30, "9" * 5000, "-1", "²", "a\0b", "nowhere", "\r\n{%'\"[😀"]
SEEN = ("last_seen", "seen_at")


@pytest.fixture(autouse=True)
def _as_strict_as_postgresql(db):
    def execute_without_nul(execute, sql, values, many, context):
        assert not any(isinstance(value, str) and "\0" in value for value in values or ()), sql
        return execute(sql, values, many, context)

    with connection.execute_wrapper(execute_without_nul):
        yield


def stored():
    """Every row, but for those that any request may touch."""
    models = [one for one in apps.get_models() if one.__name__ not in ("Session", "Device")]
    return {
        model: list(
            model._base_manager.order_by("pk").values_list(
                *(field.attname for field in model._meta.concrete_fields if field.name not in SEEN)
            )
        )
        for model in models
    }


@pytest.fixture
def failures(scene):
    """A request is carried out within the columns' limits, or is refused in words and changes nothing.

    This collects those that do neither, so that one run shows them all.
    """
    found, before = [], stored()

    def fault_in(answer, has_written):
        if answer.status_code >= 500:
            return repr(answer.exc_info[1])[:200]
        now = stored() if has_written else before
        if answer.status_code < 400:
            return "stored a text that is too long" if has_written and "9" * 1000 in str(now) else None
        if answer.status_code != 405 and answer.request["REQUEST_METHOD"] != "HEAD":
            words = text_of(answer).split()
            if len(words) < 3 or "Bad" in words[:2]:
                return f"gave no cause: {words[:5]}"
        return None if now == before else "was refused, but changed something"

    def attempt(client, method, path, data=None, **options):
        client.raise_request_exception = False
        statements = []

        def note(execute, sql, *more):
            statements.append(sql)
            return execute(sql, *more)

        with undone(client):
            with connection.execute_wrapper(note):
                answer = getattr(client, method)(path, data or {}, **options)
            fault = fault_in(
                answer, any(sql.startswith(("INSERT", "UPDATE", "DELETE")) for sql in statements)
            )
        if fault:
            found.append(f"{method} {path[:60]} {str(data)[:150]}: {fault}")

    yield attempt
    assert found == []


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["private open", "private running", "public finished"], indirect=True)
def test_odd_values_at_a_table(scene, failures):
    for name, route in ROUTES.items():
        if "slug" in scene.parameters[name] and route.expected(scene).split()[2] < "400":
            for field in route.data:
                for value in ODD:
                    failures(scene.browsers[2], route.method, scene.path(name), route.data | {field: value})


@pytest.mark.slow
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


@pytest.mark.slow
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
