import re
from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from accounts.models import User
from games.displays import join_requests, pairing
from games.displays.following import lobby_shown_by
from games.groups import membership, organising, tables
from games.lobbies import chat, rematch, start
from games.models import Display, Game, JoinRequest, Lobby
from games.people import removals
from tests.support.cast import (
    HTMX,
    browser,
    leave_the_site,
    open_lobby,
    play_out,
    refused,
    start_game,
    text_of,
)
from tests.support.databases import at_once
from tests.support.groups import connect_tv, group_of, start_in


def minutes_pass(minutes):
    then = timezone.now() - timedelta(minutes=minutes)
    Game.objects.exclude(ended_at=None).update(ended_at=then)
    Lobby.objects.update(seen_at=then)


def test_a_code_works_once_for_ten_minutes(ana):
    lobby, phone = open_lobby(ana, public=False), browser(ana)

    def new_code():
        page = phone.post(f"{lobby.get_absolute_url()}tv/", follow=True)
        return re.search(r"Then type: (\d{3} \d{3})", text_of(page))[1]

    code = new_code()
    assert new_code() == code
    assert [browser().post("/tv/", {"code": code}).status_code for _tv in range(2)] == [302, 200]
    code = new_code()
    Display.objects.update(created_at=timezone.now() - timedelta(minutes=11))
    assert "more than ten minutes old" in text_of(browser().post("/tv/", {"code": code}))
    assert "That code is wrong" in text_of(browser().post("/tv/", {"code": "é"}))


def test_guessing_codes_is_limited(db):
    tv = browser()
    assert [tv.post("/tv/", {"code": str(n)}).status_code for n in range(11)] == [200] * 10 + [429]


def test_a_tv_is_told_no_address_code_hand_chat_or_call_even_in_a_players_browser(ana, ben, cleo):
    group, tv = group_of(ana, ben, cleo), browser(ana)
    organising.change(group.pk, ana, call_link="https://example.org/call")
    connect_tv(tv, group, ben)
    assert "Ben has put your games on a TV" in text_of(browser(ana).get("/"))

    def shown():
        html = tv.get("/tv/").text + tv.get("/tv/poll/").text
        secrets = [group.invite, group.code, "example.org", "Psst", 'id="hand"', "/table/", "/groups/"]
        for lobby in Lobby.objects.all():
            secrets += [lobby.slug, lobby.secret, lobby.code]
        assert [secret for secret in secrets if secret in html.replace("/static/js/table/", "")] == []
        return html

    assert "Chez nous" in shown()
    *_same, lobby = [tables.go_to_table(group.pk, person) for person in (ana, ben, cleo)]
    chat.say(lobby.pk, ben, "Psst")
    assert "At the table" in shown()
    game = start.start(lobby.pk, ana)
    assert 'id="pile"' in shown()
    play_out(game)
    assert "Tonight’s score" in shown()


def test_it_follows_a_group_from_game_to_game(ana, ben, cleo):
    group = group_of(ana, ben, cleo)
    display = connect_tv(browser(), group, ana)
    assert lobby_shown_by(display) is None
    first = start_in(group, ana, ben)
    second = tables.go_to_table(group.pk, cleo, new_game=True)
    assert lobby_shown_by(display) == first.lobby
    play_out(first)
    assert lobby_shown_by(display) == first.lobby  # its podium
    minutes_pass(1)
    assert lobby_shown_by(display) == second
    minutes_pass(31)
    assert lobby_shown_by(display) is None


def test_it_follows_rematches_only_while_whoever_added_it_plays(ana, ben, cleo):
    game = start_game(ana, ben, cleo, public=False, first_round=1)
    display = connect_tv(browser(), game.lobby, cleo)
    play_out(game)
    minutes_pass(1)
    *_same, offered = [rematch.rematch(game.pk, person) for person in (ana, ben)]
    assert lobby_shown_by(display) == offered
    start.start(offered.pk, ana, fill_to=3)
    assert lobby_shown_by(display) == game.lobby


def test_it_moves_to_a_group_that_adopts_its_game_and_goes_with_a_removed_member(ana, ben):
    game, tv = start_game(ana, ben, public=False, first_round=1), browser()
    connect_tv(tv, game.lobby, ben)
    play_out(game)
    group = membership.adopt(game.pk, ana, "Chez Ana")
    assert "Chez Ana" in tv.get("/tv/").text
    removals.remove(group, ana, ben)
    assert (tv.get("/tv/poll/").status_code, 'id="tv-code"' in tv.get("/tv/").text) == (403, True)


def test_a_table_withdraws_only_its_own_tv(ana, ben, monkeypatch):
    mine, theirs = open_lobby(ana, public=False), open_lobby(ben, public=False)
    display = connect_tv(browser(), mine, ana)
    monkeypatch.setattr(pairing, "MOST_DISPLAYS", 1)
    with refused("too_many_displays"):
        pairing.make_code(mine, ana)
    pairing.withdraw(theirs, ben, display.pk)
    assert Display.objects.exists()
    pairing.withdraw(mine, ana, display.pk)
    assert browser().get(display.ask_path).status_code == 403


@pytest.mark.parametrize("is_admitted", [True, False])
def test_the_qr_code_only_asks_and_the_host_answers(ana, ben, is_admitted):
    lobby, visitor = open_lobby(ana, ben, public=False), browser()
    display = connect_tv(browser(), lobby, ben)
    for _tap in range(2):
        page = visitor.post(display.ask_path, {"name": "Voisine"}, follow=True)
        assert ("You have asked to join" in text_of(page), lobby.slug in page.text) == (True, False)
    address = JoinRequest.objects.get().answer_path
    assert browser(ben).post(address, headers=HTMX).status_code == 403
    assert "Voisine asks to join" in text_of(browser(ana).get("/"))
    forms = ({}, {"refuse": "1"})[:: 1 if is_admitted else -1]  # the first answer stands
    statuses = [browser(ana).post(address, form, headers=HTMX).status_code for form in forms]
    assert statuses == [200, 200 if is_admitted else 409]
    page = visitor.post(display.ask_path, follow=True)
    assert (lobby.members.count() == 3, lobby.slug in page.text) == (is_admitted, is_admitted)
    assert not ana.notices.filter(kind="asks_to_join").exists()


def test_letting_someone_in_from_a_tv_that_was_withdrawn_says_that_nobody_came(ana, stranger):
    lobby = open_lobby(ana, public=False)
    display = connect_tv(browser(), lobby, ana)
    join_requests.ask(display, stranger)
    address = JoinRequest.objects.get().answer_path
    pairing.withdraw(lobby, ana, display.pk)
    answer = browser(ana).post(address, headers=HTMX)
    assert (answer.status_code, "Nobody was let in" in answer.text, ana.notices.exists()) == (
        409,
        True,
        False,
    )


def test_another_player_can_answer_once_the_host_has_gone(ana, ben, stranger):
    game = start_game(ana, ben, public=False)
    display = connect_tv(browser(), game.lobby, ana)
    leave_the_site(ana)
    join_requests.ask(display, stranger)
    join_requests.answer(JoinRequest.objects.get(), ben, admitted=True)
    assert browser(stranger).get(display.ask_path).url == game.get_absolute_url()


def test_someone_removed_cannot_ask_and_a_crowd_is_limited(ana, ben, monkeypatch):
    lobby = open_lobby(ana, ben, public=False)
    display = connect_tv(browser(), lobby, ana)
    removals.remove(lobby, ana, ben)
    with refused("removed"):
        join_requests.ask(display, ben)
    monkeypatch.setattr(join_requests, "MOST_WAITING", 1)
    join_requests.ask(display, User.objects.create_user("One"))
    with refused("too_many_requests"):
        join_requests.ask(display, User.objects.create_user("Two"))


@pytest.mark.locking
@pytest.mark.django_db(transaction=True)
def test_making_codes_first_does_not_pass_the_limit_of_tvs(ana, ben, cleo, monkeypatch):
    monkeypatch.setattr(pairing, "MOST_DISPLAYS", 1)
    group = group_of(ana, ben, cleo)
    for member in (ana, ben, cleo):
        pairing.make_code(group, member)
    answers = at_once(*(partial(browser().post, "/tv/", {"code": one.code}) for one in Display.objects.all()))
    assert sorted("At most 1 TVs" in answer.text for answer in answers) == [False, True, True]
    assert Display.objects.filter(code=None).count() == 1


@pytest.mark.parametrize("why", ["leaves", "does not answer"])
def test_a_request_passes_to_the_members_when_the_organiser(ana, ben, stranger, why):
    display, visitor = connect_tv(browser(), group_of(ana, ben), ben), browser(stranger)
    visitor.post(display.ask_path)
    if why == "leaves":
        leave_the_site(ana)
    else:
        JoinRequest.objects.update(created_at=timezone.now() - timedelta(minutes=5))
    visitor.get(f"{display.ask_path}poll/")
    browser(ben).post(ben.notices.get().path, headers=HTMX)
    assert stranger.group_memberships.exists()
