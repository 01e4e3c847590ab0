"""The door that every way in passes, putting someone out, and letting them back."""

from functools import partial

import pytest
from django.contrib.auth import get_user

from accounts.person_keys import person_key
from games import places
from games.groups import organising, tables
from games.lobbies import rematch
from games.lobbies.quick_game import quick_game
from games.models import Lobby, PlayerGroup, Removal
from games.people import blocks, holdings, removals
from games.tournaments.state import load_tournament
from tests.people.test_merging import log_in_over
from tests.people.test_vouching import GATHER, users_in
from tests.support.cast import (
    HTMX,
    PASSWORD,
    browser,
    finished_game,
    open_lobby,
    play_out,
    refused,
    start_game,
    table_of,
    text_of,
)
from tests.support.claims import link_to
from tests.support.databases import at_once
from tests.support.events import games_of, reread, started
from tests.support.groups import group_of, start_in


@pytest.fixture(params=GATHER)
def place(request, ana, ben, guest):
    return GATHER[request.param](ana, ben, guest)


def remove(place, leader, person, **form):
    address = place.get_absolute_url() + "members/" * isinstance(place, PlayerGroup) + "remove/"
    return browser(leader).post(address, {"person": person_key(person), **form}, headers=HTMX)


def walk_in(device, place):
    return device.post(link_to(place) + "join/" * isinstance(place, Lobby), {"name": "Autre"}, headers=HTMX)


def test_someone_removed_is_told_stays_out_and_is_told_when_it_is_undone(place, ana, ben, guest):
    theirs, link = browser(guest), link_to(place)
    assert remove(place, ben, guest).status_code == 403
    for _tap in range(2):
        remove(place, ana, guest)
    assert "removed you" in theirs.get("/notices/poll/").text
    assert (walk_in(theirs, place).status_code, users_in(place)) == (403, {ana, ben})
    waiting = theirs.get("/removed/poll/").text
    assert remove(place, ben, guest, undo=1).status_code == 403

    for _tap in range(2):
        assert remove(place, ana, guest, undo=1).status_code in (200, 204)

    assert theirs.get("/removed/poll/").text != waiting
    told = theirs.get("/notices/poll/").text
    assert ("let back in" in told, "removed you" in told) == (True, False)
    assert (theirs.get(link).status_code, users_in(place)) == (200, {ana, ben, guest})


@pytest.mark.parametrize("is_guest", ["yes", "no"])
def test_logging_in_is_no_way_back(place, ana, ben, cleo, guest, is_guest):
    remove(place, ana, guest)
    device = log_in_over(guest, cleo, is_guest=is_guest)
    assert (get_user(device), walk_in(device, place).status_code) == (cleo, 403)
    assert users_in(place) == {ana, ben}


def test_nor_is_logging_in_and_asking_for_a_quick_game(ana, cleo, guest):
    lobby = open_lobby(ana, guest)
    remove(lobby, ana, guest)
    assert log_in_over(guest, cleo, is_guest="no").post("/play/quick/").url != lobby.get_absolute_url()


def test_a_leaders_block_closes_every_kind_of_place(place, ana, cleo):
    blocks.set_blocked(ana, cleo, True)
    assert (walk_in(browser(cleo), place).status_code, cleo in users_in(place)) == (403, False)


def test_pressing_rematch_first_does_not_get_past_the_hosts_block(ana, ben):
    game = finished_game(ana, ben, public=False)
    blocks.set_blocked(ana, ben, True)
    with refused("unwelcome"):
        rematch.rematch(game.pk, ben)
    assert Lobby.objects.count() == 1


@pytest.mark.parametrize("order", [1, -1])
def test_quick_game_keeps_apart_two_people_of_whom_one_blocked_the_other(ana, ben, cleo, order):
    lobby = open_lobby(ana, ben, size=4, first_round=5)
    blocks.set_blocked(*[ben, cleo][::order], True)
    assert quick_game(cleo) != lobby


def test_a_groups_old_link_lets_nobody_in_under_another_name(ana, ben):
    group = group_of(ana, ben)
    remove(group, ana, ben)
    assert walk_in(browser(), group).status_code == 403


def test_undoing_gives_back_the_seat_its_hosting_and_the_organisers_role(ana, ben):
    group = group_of(ana, ben)
    organising.set_organiser(group.pk, ana, ben.pk, is_organiser=True)
    game, waiting = start_in(group, ben, ana), tables.go_to_table(group.pk, ana, new_game=True)
    tables.go_to_table(group.pk, ben, new_game=True)
    before, joined_at = table_of(game), group.members.get(user=ben).joined_at
    remove(group, ana, ben)
    assert "You were removed" in text_of(browser(ben).get(game.get_absolute_url()))
    remove(group, ana, ben, undo=1)
    assert (table_of(game).players, table_of(game).state) == (before.players, before.state)
    assert (group.members.get(user=ben, is_organiser=True).joined_at, users_in(waiting)) == (
        joined_at,
        {ana, ben},
    )


def test_undoing_does_not_bring_back_a_link_that_was_replaced_on_purpose(ana, ben):
    group = group_of(ana, ben)
    remove(group, ana, ben)
    organising.replace_link(group.pk, ana, PlayerGroup.objects.get().code)
    remove(group, ana, ben, undo=1)
    assert (walk_in(browser(), group).status_code, ben in users_in(group)) == (403, True)


def test_an_entrant_who_is_let_back_has_their_seat_name_and_points(ana, ben, cleo):
    event = started(ana, ben, cleo)
    [game] = games_of(event)
    before = table_of(game).players
    remove(event, ana, ben)
    for path in (event.get_absolute_url(), game.get_absolute_url()):
        page = browser(ben).get(path)
        assert (page.status_code, "data-live" in page.text) == (403, True)
    remove(event, ana, ben, undo=1)
    assert table_of(game).players == before
    play_out(game)
    points = dict(game.seats.exclude(user=None).values_list("alias", "points"))
    assert {one.entry.name: one.points for one in load_tournament(reread(event)).standings} == points
    assert points.keys() == {"Ben", "Cléo"}
    remove(event, ana, ben)
    assert [one.entry.name for one in load_tournament(reread(event)).standings] == ["Cléo"]
    remove(event, ana, ben, undo=1)
    assert {one.entry.name for one in load_tournament(reread(event)).standings} == {"Ben", "Cléo"}


def test_an_organiser_who_removed_her_own_guest_and_merges_it_can_enter(ana, guest):
    event = GATHER["event"](ana, guest)
    removals.remove(event, ana, guest)
    holdings.merge(guest, ana)
    walk_in(browser(ana), event)
    assert event.entries.get().is_playing


@pytest.mark.parametrize("way_out", ["logout", "delete"])
def test_a_host_who_goes_passes_hosting_on_at_once(ana, ben, way_out):
    lobby, game = open_lobby(ana, ben), start_game(ana, ben, public=False)
    browser(ana).post(f"/accounts/{way_out}/", {"password": PASSWORD})
    assert Lobby.objects.get(pk=lobby.pk).host == ben
    assert [player.host for player in table_of(game).players] == [False, True, False]


@pytest.mark.locking
@pytest.mark.django_db(transaction=True)
def test_two_organisers_who_remove_each_other_leave_one(ana, ben):
    group = group_of(ana, ben)
    organising.set_organiser(group.pk, ana, ben.pk, is_organiser=True)
    answers = at_once(partial(remove, group, ana, ben), partial(remove, group, ben, ana))
    assert sorted(answer.status_code for answer in answers) == [200, 403]
    assert ([one.leads for one in places.people_in(group)], Removal.objects.count()) == ([True], 1)


@pytest.mark.parametrize("order", [1, -1])
def test_the_first_link_comes_back_once_both_removals_are_undone(ana, ben, cleo, order):
    group = group_of(ana, ben, cleo)
    for person in (ben, cleo):
        remove(group, ana, person)
    for person in (ben, cleo)[::order]:
        assert PlayerGroup.objects.get().invite != group.invite
        remove(group, ana, person, undo=1)
    assert PlayerGroup.objects.get().invite == group.invite
