import re

import pytest

from accounts.person_keys import person_key
from games.engine import HouseRules
from games.lobbies import hosting
from games.models import Lobby
from games.people import removals
from tests.lobbies.test_membership import names
from tests.support.cast import HTMX, browser, open_lobby, text_of

OPTIONS = {"size": 4, "preset": "suit-only", "length": 8, "timer": "none"}


@pytest.fixture
def lobby(ana, ben, cleo):
    return open_lobby(ana, ben, cleo, public=False, size=4, timer=None)


def rows(user, lobby):
    page = browser(user).get(lobby.get_absolute_url()).text
    return re.findall(r"<li.*?</li>", page[page.index('id="lobby"') :].split("</ol>")[0], re.S)


def test_removing_someone_moves_no_other_row_and_can_be_undone(lobby, ana, ben):
    before = rows(ana, lobby)
    for _tap in range(2):
        removals.remove(lobby, ana, ben)
    after = rows(ana, lobby)
    assert ("Free seat" in after[1], after[2]) == (True, before[2])
    told = text_of(browser(ben).get(lobby.get_absolute_url()))
    assert ("The host removed you" in told, "Take a seat" in told) == (True, False)
    assert "Ben is out of this lobby. Undo" in text_of(browser(ana).get(lobby.get_absolute_url()))

    for _tap in range(2):
        removals.undo(lobby, ana, ben)
    assert "Ben" in rows(ana, lobby)[1]
    assert (lobby.members.count(), lobby.removals.count(), ben.notices.get().kind) == (3, 0, "let_back_in")


def test_undoing_a_removal_says_so_when_the_seat_has_been_taken(ana, ben):
    lobby = open_lobby(ana, ben, public=True, size=3)
    removals.remove(lobby, ana, ben)
    host = browser(ana)
    for bots in range(2):
        host.post(f"{lobby.get_absolute_url()}bots/", {"level": "easy", "bots": bots}, headers=HTMX)
    answer = host.post(
        f"{lobby.get_absolute_url()}remove/", {"person": person_key(ben), "undo": 1}, headers=HTMX
    )
    assert (answer.status_code, "Their seat has been taken" in answer.text) == (409, True)
    assert (names(lobby), lobby.removals.count()) == (["Ana", "Castor", "Huard"], 0)


def test_two_taps_add_one_bot(ana):
    lobby, client = open_lobby(ana, size=6), browser(ana)
    for bots_seen in (0, 0, 1):
        client.post(f"{lobby.get_absolute_url()}bots/", {"level": "easy", "bots": bots_seen}, headers=HTMX)
    assert names(lobby) == ["Ana", "Castor", "Huard"]


def change(user, lobby, **fields):
    return browser(user).post(f"{lobby.get_absolute_url()}options/", OPTIONS | fields)


def test_the_host_changes_the_table_under_the_same_link_and_the_others_see_it(lobby, ana, ben):
    answer = change(
        ana, lobby, size=6, preset="suit-or-rank", length=3, timer=60, catch_penalty=4, visibility="public"
    )
    assert answer.url == lobby.get_absolute_url()
    changed = Lobby.objects.get()
    assert (changed.size, changed.turn_seconds, changed.public, changed.code) == (6, 60, False, lobby.code)
    assert changed.house_rules == HouseRules(
        match_rank=True, wild_after_request=True, first_round=3, catch_penalty=4
    )
    page = text_of(browser(ben).get(answer.url))
    assert "House rules · 3 rounds · 60 s a turn" in page
    assert "The host has changed this table’s options." in page
    form = browser(ana).get(f"{answer.url}options/").context["form"]
    assert [form[name].value() for name in ("preset", "length", "catch_penalty", "wild_after_request")] == [
        "suit-or-rank",
        3,
        4,
        "",
    ]


def test_saving_the_same_options_tells_nobody_anything(lobby, ana, ben):
    change(ana, lobby)
    assert "has changed" not in text_of(browser(ben).get(lobby.get_absolute_url()))


def test_fewer_seats_cost_bots_theirs_but_never_a_person(lobby, ana, stranger):
    hosting.add_bot(lobby.pk, ana, "easy")
    change(ana, lobby, size=3)
    assert names(lobby) == ["Ana", "Ben", "Cléo"]
    browser(stranger).post(f"{lobby.get_absolute_url()}join/")
    assert "4 people are already seated" in text_of(change(ana, lobby, size=3))
    assert len(rows(ana, lobby)) == 4
