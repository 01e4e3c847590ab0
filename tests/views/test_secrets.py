import re

import pytest
from django.utils import timezone

from games.models import Game
from games.moderation import reports
from games.play import snapshot
from tests.support.secrets import secret_holders
from tests.views.routes import TABLE_ROUTES


def everything_shown(scene, client):
    routes = [name for name, route in TABLE_ROUTES.items() if route.method == "get"]
    routes += ["home", "my_games", "profile", "download_data"]
    pages = {route: scene.ask(client, route).text for route in routes}
    for path in ("", "games/game/", f"games/game/{scene.game.pk}/change/", "games/move/"):
        pages[path] = client.get(f"/admin/{path}").text
    random = (
        r'"[A-Za-z0-9]{64}"|name="ticket" value="[^"]*"|data-slug="[0-9a-f]*"'  # tokens, and the next deal
    )
    return {name: re.sub(random, "", page) for name, page in pages.items()}


def rearrange_unseen_cards(scene, seat):
    state = scene.table.state
    stock = state.stock[::-1]
    hands = [h if s == seat else stock[10 * s :][: len(h)] for s, h in enumerate(state.hands)]
    table = scene.table._replace(state=state._replace(hands=tuple(hands), stock=stock))
    Game.objects.update(snapshot=snapshot.dump(table))


@pytest.mark.parametrize("scene", ["public running"], indirect=True)
def test_no_page_depends_on_a_card_that_its_reader_cannot_see(wait, scene, monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    for person, client in zip(scene.people, scene.browsers, strict=True):
        Game.objects.update(snapshot=snapshot.dump(scene.table))
        before, seat = everything_shown(scene, client), scene.table.seat_of(person and person.pk)
        rearrange_unseen_cards(scene, seat)
        assert everything_shown(scene, client) == before
        if seat is not None:  # whereas their own cards do show
            rearrange_unseen_cards(scene, None)
            assert everything_shown(scene, client)["table"] != before["table"]


@pytest.mark.parametrize("scene", ["public running"], indirect=True)
def test_the_log_of_a_running_game_shows_only_the_pile(scene):
    page = scene.browsers[2].get(scene.path("log")).text
    assert tuple(re.findall(r'data-card="(..)"', page)) == scene.table.state.pile


def test_outsiders_see_nothing_of_a_private_game(scene):
    for client in scene.browsers[:2]:
        for route in ("home", "table", "table_poll"):
            assert not re.search(r"\b(Ana|Ben)\b", scene.ask(client, route).text)
        for route in ("home", "profile"):
            assert scene.lobby.slug not in scene.ask(client, route).text


def test_the_admins_own_pages_are_given_no_secret_and_the_search_can_find_one(scene):
    _nobody, _stranger, ana, ben, _moderator = scene.people
    report = reports.file_report(ana, ben, "message", "Rude", scene.message, None)
    moderator = scene.browsers[4]
    for path in ("/admin/", f"/admin/games/report/{report.pk}/change/"):
        assert secret_holders(moderator.get(path)) == []
    assert "Game" in secret_holders(
        moderator.get(f"/admin/games/game/{scene.game.pk}/change/")
    )  # Django's page
