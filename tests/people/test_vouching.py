from copy import deepcopy
from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from accounts.models import Block, Notice, User
from accounts.person_keys import person_key
from games import places
from games.access import door
from games.access.vouching import vouchers_for
from games.groups import membership, organising
from games.groups.scoreboard import scoreboard_of
from games.lobbies import latecomers, rematch, start
from games.models import AuditEntry, Career, Claim, Lobby, PlayerGroup
from games.moderation import actions
from games.people import blocks, holdings, removals, vouching
from games.results import points
from games.tournaments import entrants
from tests.support.cast import (
    HTMX,
    browser,
    finished_game,
    leave_the_site,
    open_lobby,
    refused,
    start_game,
    table_of,
    text_of,
)
from tests.support.claims import answer, arrive, link_to, take_back, tap, vouched_for
from tests.support.databases import at_once
from tests.support.events import event_of, games_of, play_heat, started
from tests.support.groups import connect_tv, group_of, played_in, result_in, start_in

GATHER = {"lobby": partial(open_lobby, public=False), "group": group_of, "event": event_of}


@pytest.fixture(params=GATHER)
def place(request, ana, ben, guest):
    """Ana leads it, and nobody has played yet."""
    return GATHER[request.param](ana, ben, guest)


@pytest.fixture(params=GATHER)
def playing(request, ana, ben, guest):
    """A place that Ana leads, and its game, in which she sits with Ben and the guest."""
    if request.param == "lobby":
        game = start_game(ana, ben, guest, public=False)
        return game.lobby, game
    if request.param == "group":
        return (group := group_of(ana, ben, guest)), start_in(group, ana, ben, guest)
    return (event := started(ana, ana, ben, guest)), games_of(event)[0]


@pytest.fixture
def group(ana, ben, guest):
    return group_of(ana, ben, guest)


def sees_a_hand(device, game):
    return 'id="hand"' in device.get(game.get_absolute_url()).text


def users_in(place):
    return {one.user for one in places.people_in(place)}


def test_the_leader_confirms_and_the_device_gets_that_place_alone(place, ana, ben, guest, cleo):
    elsewhere = group_of(cleo, guest)
    leave_the_site(guest)
    phone, claim = tap(link_to(place), "Guest")
    assert tap(link_to(place), "Guest", phone)[1] == claim
    told = text_of(browser(ana).get("/rules/"))
    assert ("says they are Guest" in told, claim.digits in told.split()) == (True, False)
    waiting = phone.get("/claim/poll/").text
    assert [answer(one, claim).status_code for one in (None, cleo, ben)] == [403] * 3
    assert answer(ana, claim, digits=f"{(int(claim.digits) + 1) % 10_000:04}").status_code == 400
    assert not arrive(phone).is_authenticated

    for _tap in range(2):
        assert answer(ana, claim, digits=f" {claim.digits[:2]} {claim.digits[2:]}").status_code == 200

    assert phone.get("/claim/poll/").text != waiting
    new = arrive(phone)
    assert (str(new), users_in(place), users_in(elsewhere)) == ("Guest", {ana, ben, new}, {cleo, guest})
    assert "Guest is now on a new device. Confirmed by: Ana" in text_of(browser(ana).get("/"))
    assert "has moved to another device" in text_of(browser(guest).get("/"))


def test_typing_a_name_that_is_there_asks_is_that_you_and_an_account_logs_in(place, ben):
    form = link_to(place) + "join/" * isinstance(place, Lobby)
    for typed, button in (("GUEST", "Yes, that is me"), ("ben", "Yes: log in")):
        page = browser().post(form, {"name": typed})
        assert f"{typed.title()} is already here. Is that you? {button}" in text_of(page)
        assert person_key(ben) not in page.text
    assert browser().post(f"{link_to(place)}device/", {"person": person_key(ben)}).status_code == 403
    assert (User.objects.count(), Claim.objects.count()) == (3, 0)


def test_an_organiser_cannot_read_a_hand_on_her_own_word(playing, ana, ben, guest):
    place, game = playing
    window, claim = tap(link_to(place), "Guest")
    assert "still on the site" in answer(ana, claim).text
    leave_the_site(guest)
    for _tap in range(2):
        assert "someone else must confirm it too" in answer(ana, claim)["HX-Trigger"]
    assert (arrive(window).is_authenticated, sees_a_hand(window, game)) == (False, False)
    browser(guest).get("/notices/")
    assert "still on the site" in answer(ben, claim).text
    leave_the_site(guest)

    answer(ben, claim)

    assert (arrive(window).is_guest, sees_a_hand(window, game)) == (True, True)
    assert set(Notice.objects.filter(kind="vouched_for").values_list("user", "by")) == {
        (one.pk, "Ana, Ben") for one in (ana, ben)
    }
    assert not sees_a_hand(browser(guest), game)
    take_back(guest)
    assert (sees_a_hand(browser(guest), game), sees_a_hand(window, game)) == (True, False)
    assert users_in(place) == {ana, ben, guest}
    assert "has taken their place back" in text_of(browser(ben).get("/"))


def test_her_own_second_window_is_no_second_member(ana, guest, stranger):
    group = group_of(ana, guest)
    start_in(group, ana, guest)
    leave_the_site(guest, seconds=0)
    membership.join(group.pk, stranger, group.invite)
    organising.set_organiser(group.pk, ana, stranger.pk, is_organiser=True)
    User.objects.filter(pk=guest.pk).update(last_seen=timezone.now() - timedelta(minutes=1))
    window, claim = tap(group.invitation_path, "Guest")
    assert [answer(one, claim).status_code for one in (stranger, ana, stranger)] == [403, 200, 403]
    assert "the site’s owner can" in text_of(window.get("/claim/"))


def test_one_false_claim_does_not_support_the_next(ana, ben, guest):
    other = User.objects.create_user("other", display_name="Papi", is_guest=True)
    group = group_of(ana, other, guest)
    start_in(group, ana, guest)
    leave_the_site(guest)
    _window, false_papi = vouched_for(group, other, ana)
    _window, claim = tap(group.invitation_path, "Guest")
    assert [answer(one, claim).status_code for one in (ana, false_papi)] == [200, 403]


def test_of_two_who_tap_one_name_only_the_one_whose_digits_are_read_gets_it(group, ana, guest):
    impostor, _claim = tap(group.invitation_path, "Guest")
    vouched_for(group, guest, ana)
    assert (arrive(impostor).is_authenticated, Claim.objects.count()) == (False, 1)


@pytest.mark.parametrize("why", ["is away", "does not answer"])
def test_a_request_passes_to_the_others_when_the_leader(place, ana, ben, guest, why):
    leave_the_site(guest)
    phone, claim = tap(link_to(place), "Guest")
    assert not ben.notices.exists()
    if why == "is away":
        leave_the_site(ana)
    else:
        Claim.objects.update(created_at=timezone.now() - timedelta(minutes=5))
    phone.get("/claim/poll/")
    answer(ben, claim)
    assert arrive(phone) in users_in(place)


@pytest.mark.parametrize("kind", ["lobby", "group"])
def test_the_only_leader_is_vouched_for_by_the_others_and_still_leads(guest, ben, kind):
    place = GATHER[kind](guest, ben)
    _phone, new = vouched_for(place, guest, ben)
    place.refresh_from_db()
    assert [one.user for one in places.people_in(place) if one.leads] == [new]


def test_the_owner_is_the_last_resort_and_tells_namesakes_apart(guest, owner, moderator):
    group, namesake = group_of(guest), User.objects.create_user("twin", display_name="Guest", is_guest=True)
    vouching.ask(membership.create(namesake, "Les Roy"), namesake)
    leave_the_site(guest)
    phone, claim = tap(group.invitation_path, "Guest")
    address, form = "/admin/games/claim/", {"action": "vouch", "_selected_action": claim.pk}
    for path in (address, "/admin/accounts/user/"):
        page = text_of(browser(owner).get(path))
        assert ("Chez nous" in page, "Les Roy" in page) == (True, True)
    form |= {"reason": "She phoned", "confirmed": "1"}
    assert browser(moderator).post(address, form).status_code == 403
    browser(owner).post(address, form)
    assert users_in(group) == {arrive(phone)}
    assert AuditEntry.objects.values_list("action", "reason").get() == ("vouch", "She phoned")


@pytest.mark.parametrize("how", ["refused", "cancelled", "link replaced", "signed up", "expired"])
def test_a_request_ends_and_its_notice_with_it(group, ana, guest, how):
    leave_the_site(guest)
    phone, claim = tap(group.invitation_path, "Guest")
    {
        "refused": lambda: answer(ana, claim, refuse=1),
        "cancelled": lambda: phone.post("/claim/"),
        "link replaced": lambda: organising.replace_link(group.pk, ana, group.code),
        "signed up": lambda: User.objects.update(is_guest=False),
        "expired": lambda: Claim.objects.update(created_at=timezone.now() - timedelta(days=1)),
    }[how]()
    assert "answered already" in answer(ana, claim)["HX-Trigger"]
    assert (arrive(phone).is_authenticated, ana.notices.exists()) == (False, False)
    assert guest in users_in(group)


def test_a_name_can_be_tapped_from_a_tvs_qr_code_without_learning_the_link(group, ana, guest):
    display = connect_tv(browser(), group, ana)
    leave_the_site(guest)
    phone, claim = tap(display.ask_path, "Guest")
    assert group.invite not in phone.get("/claim/").text + phone.get(display.ask_path).text
    answer(ana, claim)
    assert arrive(phone) in users_in(group)


def test_public_tables_and_games_alone_take_no_claims_and_a_crowd_is_limited(group, ana, guest, monkeypatch):
    for lobby in (open_lobby(ana, guest), finished_game(ana, guest, public=False).lobby):
        with refused("not_member"):
            vouching.ask(lobby, guest)
    monkeypatch.setattr(vouching, "MOST_WAITING", 0)
    with refused("too_many_requests"):
        vouching.ask(group, guest)


@pytest.mark.parametrize("is_account", [True, False])
def test_a_borrowed_tablet_is_switched_and_switches_back(group, ana, guest, is_account):
    papi = User.objects.create_user("Papi", is_guest=not is_account)
    his, hers = finished_game(papi), played_in(group, ana, guest)
    tablet, mamie = vouched_for(group, guest, ana, device=browser(papi))
    assert (str(mamie), mamie.seats.get().game, papi.seats.get().game) == ("Guest", hers, his)
    for person in (papi, papi, mamie):
        tablet.post("/accounts/switch/", {"person": person_key(person)})
        assert tablet.get("/claim/", follow=True).wsgi_request.user == person
    tablet.post("/accounts/logout/")
    assert tablet.get("/claim/", follow=True).wsgi_request.user == papi


def test_a_lost_answer_costs_nothing_and_the_token_is_spent_on_arrival(group, ana, guest):
    leave_the_site(guest)
    phone, claim = tap(group.invitation_path, "Guest")
    answer(ana, claim)
    before, copied = deepcopy(phone.cookies), browser()
    phone.get("/claim/")
    phone.cookies, copied.cookies = before, deepcopy(before)
    assert arrive(phone) in users_in(group)
    assert not arrive(copied).is_authenticated


def test_two_places_claimed_on_one_device_go_to_one_person(group, ana, guest):
    other = membership.create(ana, "Le club")
    membership.join(other.pk, guest, other.invite)
    phone, new = vouched_for(group, guest, ana)
    assert vouched_for(other, guest, ana, device=phone)[1] == new
    assert (new.group_memberships.count(), guest.group_memberships.count()) == (2, 0)


def test_a_groups_place_comes_with_its_score_titles_blocks_and_mute(group, ana, ben, cleo, guest, moderator):
    elsewhere = finished_game(guest, ben, public=False)
    result_in(group, timezone.now(), guest, ana, ben)
    organising.start_new_season(group.pk, ana)
    actions.mute(moderator, guest, "Rude", None)
    blocks.set_blocked(guest, cleo, True)
    blocks.set_blocked(ben, guest, True)
    _phone, new = vouched_for(group, guest, ana)
    board = scoreboard_of(PlayerGroup.objects.get())
    assert (board.all_time[0], board.past_seasons[0].champions) == ((new.pk, 1, 1, 60), (new.pk,))
    assert {(new.pk, cleo.pk), (ben.pk, new.pk)} < set(Block.objects.values_list("blocker", "blocked"))
    assert (new.is_muted, guest.seats.get().game) == (True, elsewhere)
    assert [Career.objects.get(user=user).games for user in (guest, new)] == [1, 1]


def test_a_seat_comes_with_its_rematch_score(ana, guest):
    first = finished_game(ana, guest, public=False)
    lobby, _same = (rematch.rematch(first.pk, person) for person in (ana, guest))
    earned = points.before(lobby)[guest.pk]
    _phone, new = vouched_for(lobby, guest, ana)
    assert points.before(lobby)[new.pk] == earned
    assert table_of(start.start(lobby.pk, ana)).seat_of(new.pk) is not None


def test_an_entry_in_a_groups_event_comes_with_the_membership(group, ana, ben, guest):
    event = started(ana, ben, guest, group_id=group.pk)
    play_heat(event)
    _phone, new = vouched_for(event, guest, ana)
    assert users_in(group) == users_in(event) == {ana, ben, new}
    assert {line.user_id for line in scoreboard_of(PlayerGroup.objects.get()).all_time} == {ben.pk, new.pk}


@pytest.mark.parametrize("since", ["moved on", "merged", "signed up", "left", "was deleted"])
def test_the_old_device_can_undo_it_after_the_newcomer_has(group, ana, ben, cleo, guest, since):
    result_in(group, timezone.now(), guest, ana, ben)
    own_game = finished_game(cleo)
    _phone, new = vouched_for(group, guest, ana)
    {
        "moved on": lambda: vouched_for(group, new, ana),
        "merged": lambda: holdings.merge(new, cleo),
        "signed up": lambda: User.objects.filter(pk=new.pk).update(is_guest=False),
        "left": lambda: membership.leave(group.pk, new),
        "was deleted": lambda: holdings.delete(new),
    }[since]()
    if since != "was deleted":  # which gives it back by itself
        assert browser(ana).post(Claim.objects.first().path, {"undo": 1}).status_code == 403
        take_back(guest)
    assert (users_in(group), cleo.seats.get().game) == ({ana, ben, guest}, own_game)
    assert scoreboard_of(PlayerGroup.objects.get()).all_time[0] == (guest.pk, 1, 1, 60)
    assert (Claim.objects.exists(), Notice.objects.filter(kind="place_moved").exists()) == (False, False)


def test_tapping_ones_name_on_the_old_device_offers_to_undo_it_but_not_after_thirty_days(group, ana, guest):
    _phone, new = vouched_for(group, guest, ana)
    guest.notices.all().delete()
    page = browser(guest).post(f"{group.invitation_path}device/", {"person": person_key(new)}, follow=True)
    assert ("Take it back" in page.text, new in users_in(group)) == (True, True)
    take_back(guest)
    assert guest in users_in(group)
    vouched_for(group, guest, ana)
    Claim.objects.update(confirmed_at=timezone.now() - timedelta(days=30))
    assert (take_back(guest).status_code, guest in users_in(group)) == (409, False)


def test_a_removal_on_the_new_device_holds_on_the_old_one(group, ana, ben, guest):
    _phone, new = vouched_for(group, guest, ana)
    removals.remove(group, ana, new)
    take_back(guest)
    assert users_in(group) == {ana, ben}
    removals.undo(group, ana, guest)
    assert users_in(group) == {ana, ben, guest}


@pytest.mark.parametrize("has_left", [False, True])
def test_a_merge_cannot_swallow_a_place_that_may_yet_be_taken_back(group, ana, ben, guest, has_left):
    result_in(group, timezone.now(), guest, ana, ben)
    _window, new = vouched_for(group, guest, ana)
    if has_left:
        membership.leave(group.pk, ben)
    with refused("vouched_for"):
        holdings.merge(new, ben)


@pytest.mark.locking
@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("rival", ["the same claim", "another claim", "a removal"])
def test_answers_that_come_together_move_the_place_at_most_once(group, ana, ben, guest, rival):
    organising.set_organiser(group.pk, ana, ben.pk, is_organiser=True)
    leave_the_site(guest)
    one = vouching.ask(group, guest)
    other = vouching.ask(group, guest) if rival == "another claim" else one
    his = (other.path, {"digits": other.digits})
    if rival == "a removal":
        his = (f"/groups/{group.pk}/members/remove/", {"person": person_key(guest)})
    answers = at_once(
        partial(browser(ana).post, one.path, {"digits": one.digits}, headers=HTMX),
        partial(browser(ben).post, *his, headers=HTMX),
    )
    assert {reply.status_code for reply in answers} <= {200, 403, 409}
    newcomers = {claim.newcomer for claim in Claim.objects.undoable()}
    assert users_in(group) == {ana, ben, *newcomers}
    assert (User.objects.count(), len(newcomers) + group.removals.count()) == (3 + len(newcomers), 1)


def test_leaving_to_vouch_alone_does_not_win_back_a_seat_against_that_hand(group, ana, ben, guest):
    played_in(group, ana, ben, guest)
    game = start_in(group, ana, ben, guest)
    membership.leave(group.pk, ben)
    membership.join(group.pk, ben, group.invite)
    leave_the_site(ana)
    vouched_for(group, guest, ben)
    with refused("vouched"):
        latecomers.take_bot_seat(game.lobby, ben)


def test_someone_who_joined_during_a_game_cannot_vouch_for_its_players(group, ana, ben, guest, stranger):
    start_in(group, ana, ben, guest)
    membership.join(group.pk, stranger, group.invite)
    User.objects.filter(pk=guest.pk).update(last_seen=timezone.now())
    _window, claim = tap(link_to(group), "Guest")
    assert {one.user for one in vouchers_for(claim)} == {ana, ben}


def test_undoing_gives_back_the_seat_and_the_role_that_an_impostor_gave_up(group, ana, ben, guest):
    organising.set_organiser(group.pk, ana, guest.pk, is_organiser=True)
    game = start_in(group, ana, ben, guest)
    before, joined_at = table_of(game), group.members.get(user=guest).joined_at
    _window, impostor = vouched_for(group, guest, ana, ben)
    membership.leave(group.pk, impostor)
    take_back(guest)
    assert (table_of(game).seat_of(guest.pk), table_of(game).state) == (
        before.seat_of(guest.pk),
        before.state,
    )
    assert not any(player.is_automatic for player in table_of(game).players)
    assert group.members.get(user=guest, is_organiser=True).joined_at == joined_at


def test_undoing_enters_someone_again_whom_an_impostor_withdrew(ana, guest):
    event = event_of(ana, guest)
    entrants.withdraw(event.pk, vouched_for(event, guest, ana)[1])
    take_back(guest)
    assert event.entries.get().user == guest


def test_the_old_device_cannot_come_in_as_a_second_copy(place, ana, guest):
    vouched_for(place, guest, ana)
    with refused("moved"):
        door.require_welcome(guest, place)


def test_a_removal_ends_the_requests_about_that_person(place, ana, guest):
    tap(link_to(place), "Guest")
    removals.remove(place, ana, guest)
    assert (Claim.objects.exists(), ana.notices.exists()) == (False, False)


def test_the_projector_shows_its_organiser_a_request_and_an_entrants_phone_can_be_borrowed(ana, ben, guest):
    event = event_of(ana, ben, guest)
    tap(link_to(event), "Guest", browser(ben))
    assert "says they are Guest" in text_of(browser(ana).get(f"{event.get_absolute_url()}projector/"))
