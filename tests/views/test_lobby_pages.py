import re
from dataclasses import asdict, replace
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from accounts.models import BlockedWord
from games.engine import PRESETS, HouseRules
from games.lobbies import membership
from games.lobbies.rematch import rematch
from games.models import Lobby
from games.moderation import actions
from games.people import removals
from tests.support.cast import browser, finished_game, open_lobby, start_game, text_of

MIGRATION = "accounts.migrations.0009_convert_remembered_choices"
FORM = {"visibility": "public", "size": 4, "preset": "suit-only", "length": 8}


def create(user, **fields):
    return browser(user).post("/play/new/", FORM | fields)


@pytest.mark.parametrize(
    ("fields", "seconds", "rules"),
    [
        ({}, 30, HouseRules()),
        ({"visibility": "private"}, None, HouseRules()),
        (
            {
                "preset": "suit-or-rank",
                "wild_after_request": "False",
                "wild_keeps_action": "False",
                "length": 2,
            },
            30,
            HouseRules(match_rank=True, wild_keeps_action=False, first_round=2),
        ),
        (
            {"timer": 15, "preset": "suit-or-rank", "length": 5},
            15,
            replace(PRESETS["suit-or-rank"], first_round=5),
        ),
        (
            {"jack_ends_turn": "True", "wild_keeps_action": "False", "catch_penalty": 5, "length": 2},
            30,
            HouseRules(jack_ends_turn=True, wild_keeps_action=False, catch_penalty=5, first_round=2),
        ),
    ],
)
def test_the_form_sets_the_table(ana, fields, seconds, rules):
    create(ana, **fields)
    lobby = Lobby.objects.get()
    assert (lobby.turn_seconds, lobby.house_rules) == (seconds, rules)


@pytest.mark.parametrize("fields", [{"timer": "none"}, {"size": 2}, {"size": 7}, {"title": "Les CRÉTINS"}])
def test_the_form_refuses(ana, fields):
    BlockedWord.objects.create(word="cretins")
    assert create(ana, **fields).context["form"].errors.keys() == fields.keys()


def test_house_rules_are_remembered_but_not_the_title(ana):
    create(ana, jack_ends_turn="True", catch_penalty=5, size=6, title="Tuesday")
    form = browser(ana).get("/play/new/").context["form"]
    fields = ("jack_ends_turn", "wild_keeps_action", "catch_penalty", "size", "title")
    assert [form[field].value() for field in fields] == [True, "", 5, 6, None]


@pytest.mark.parametrize(
    ("custom", "expected"), [(True, ["suit-or-rank", 2, False, ""]), (False, ["suit-only", 8, "", ""])]
)
def test_choices_remembered_by_the_first_release_fill_the_form(ana, custom, expected):
    ana.last_table_options = FORM | {"custom": custom, **asdict(HouseRules(match_rank=True, first_round=2))}
    ana.save()
    import_module(MIGRATION).convert_all(apps, connection.schema_editor())
    form = browser(ana).get("/play/new/").context["form"]
    assert [
        form[name].value() for name in ("preset", "length", "wild_after_request", "catch_penalty")
    ] == expected


def test_the_code_box_takes_a_link_or_a_code_with_the_message_around_it(client, ana):
    lobby = open_lobby(ana, public=False)
    address, code = lobby.get_absolute_url(), lobby.code
    for pasted in (
        f"https://jeu.example.org{address}",
        f"Viens jouer (http://192.168.1.2:8000{address}).",
        f"Le code : {code[:3]} {code[3:]}!",
    ):
        assert client.post("/join/", {"code": pasted}).url == address


def test_changing_language_after_a_refused_name_comes_back_to_the_lobby(client, ana):
    address = open_lobby(ana).get_absolute_url()
    page = client.post(f"{address}join/", {"name": "Castor"}).text
    back = re.search(r'name="next" value="([^"]+)"', page)[1]
    answer = client.post("/language/", {"language": "fr", "next": back}, follow=True)
    assert (answer.status_code, answer.request["PATH_INFO"]) == (200, address)
    assert client.get("/play/quick/").url == "/play/"


def test_a_muted_player_cannot_talk_through_a_title(ana, moderator):
    actions.mute(moderator, ana, "Insults", None)
    create(ana, title="More insults")
    assert Lobby.objects.get().title == ""


def test_a_code_can_be_typed_loosely(client, ana):
    waiting, running, over = open_lobby(ana, public=False), start_game(ana).lobby, finished_game(ana).lobby
    for lobby in (waiting, running):
        for typed in (lobby.code, f" {lobby.code[:3]} - {lobby.code[3:]} ".lower(), " ".join(lobby.code)):
            assert client.post("/join/", {"code": typed}).url == lobby.get_absolute_url()
    for typed in ("", over.code):
        assert "Nothing has that code" in text_of(client.post("/join/", {"code": typed}))


def test_the_front_page_lists_public_tables_and_my_own(ana, ben):
    tables = [open_lobby(ana, public=public) for public in (True, False)]
    tables += [start_game(ana, public=public).lobby for public in (True, False)]
    for user, shown in [(ana, [True] * 4), (ben, [True, False, True, False])]:
        page = browser(user).get("/").text + browser(user).get("/play/").text
        assert [lobby.slug in page for lobby in tables] == shown


def test_the_host_is_offered_bots_and_a_way_to_invite(ana, ben):
    lobby, host = open_lobby(ana), browser(ana)
    page = host.get(lobby.get_absolute_url())
    assert "Fill with bots and start" in page.text
    assert f"{lobby.code[:3]} {lobby.code[3:]}" in page.text
    assert f"http://testserver{lobby.get_absolute_url()}" in page.text
    assert "<svg" in page.text
    membership.join(lobby.pk, ben)
    assert "Add a bot and start" in host.get(lobby.get_absolute_url()).text


def test_whoever_loses_the_last_seat_is_told(ana, ben):
    address = open_lobby(ana, bots=["easy", "easy"]).get_absolute_url()
    assert "no seat left" in text_of(browser(ben).post(address + "join/", follow=True))


def test_a_rematch_offer_survives_a_reload(ana, ben):
    address = finished_game(ana, ben).get_absolute_url()
    before = browser(ben).get(address).context["regions"]["rematch"]
    new = browser(ana).post(address + "rematch/").url
    assert browser(ben).get(address).context["regions"]["rematch"] != before
    assert browser(ben).post(address + "rematch/").url == new


def test_back_and_open_again_leads_to_the_same_lobby(ana):
    first, again, other = (
        create(ana, title=title).url for title in ("Chez Maman", "Chez Maman", "Chez Papa")
    )
    assert first == again != other


@pytest.mark.parametrize(
    "message", ["Va sur https://example.org/join/ et tape {code}", "437-226-9999, code {code}", "{link}Viens"]
)
def test_the_code_box_looks_past_what_is_not_the_table(client, ana, message):
    lobby = open_lobby(ana, public=False)
    pasted = message.format(code=lobby.code, link=f"https://example.org{lobby.get_absolute_url()}")
    assert client.post("/join/", {"code": pasted}).url == lobby.get_absolute_url()


def test_someone_removed_from_a_rematch_has_not_refused_it(ana, ben):
    old = finished_game(ana, ben).lobby
    offered = rematch(old.pk, ana)
    rematch(old.pk, ben)
    removals.remove(offered, ana, ben)
    assert "said no" not in text_of(browser(ana).get(offered.get_absolute_url()))
    assert "Join the rematch" not in text_of(browser(ben).get(old.get_absolute_url()))
