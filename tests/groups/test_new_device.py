from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from games.groups import devices, membership, organising
from games.groups.scoreboard import scoreboard_of
from games.models import Career, DeviceRequest, PlayerGroup
from games.moderation import actions
from tests.support.cast import HTMX, browser, finished_game, refused, table_of, text_of
from tests.support.groups import connect_tv, group_of, played_in, start_in


def put_away(user):
    User.objects.filter(pk=user.pk).update(last_seen=timezone.now() - timedelta(days=7))


def ask(group, member_user, client=None):
    client, member = client or browser(), group.members.get(user=member_user)
    page = client.post(f"{group.invitation_path}device/", {"member": member.pk}, follow=True)
    request = DeviceRequest.objects.latest("pk")
    assert request.digits in text_of(page)
    return client, request


def confirm(group, organiser, request, digits=None):
    address = f"/groups/{group.pk}/devices/{request.member_id}/"
    return browser(organiser).post(address, {"digits": digits or request.digits}, headers=HTMX)


def test_only_this_groups_place_seats_and_score_move_with_any_mute(group, ana, ben, guest, moderator):
    elsewhere, other_group = finished_game(guest, ben, public=False), group_of(ben, guest)
    finished, running = played_in(group, ana, guest), start_in(group, guest, ana)
    seat, before = table_of(running).seat_of(guest.pk), scoreboard_of(group).all_time
    actions.mute(moderator, guest, "Rude", None)
    put_away(guest)
    tablet, request = ask(group, guest)
    assert "Guest is on a new device" in text_of(browser(ana).get("/rules/"))
    assert tablet.get(running.get_absolute_url()).status_code == 403

    assert confirm(group, ana, request, f" {request.digits[:2]} {request.digits[2:]}").status_code == 200

    new = User.objects.get(pk=request.user_id)
    assert (str(new), new.is_muted, table_of(running).seat_of(new.pk)) == ("Guest", True, seat)
    assert (table_of(running).players[seat].host, table_of(running).players[seat].name) == (True, "Guest")
    assert set(new.seats.values_list("game", flat=True)) == {finished.pk, running.pk}
    assert [one.game for one in guest.seats.all()] == [elsewhere]
    assert [one.group for one in guest.group_memberships.all()] == [other_group]
    assert [Career.objects.get(user=user).games for user in (guest, new)] == [1, 1]
    after = scoreboard_of(PlayerGroup.objects.get(pk=group.pk)).all_time
    assert set(after) == {
        line._replace(user_id=new.pk) if line.user_id == guest.pk else line for line in before
    }
    assert "has moved your place in Chez nous" in text_of(browser(guest).get("/"))
    assert not ana.notices.exists()
    assert confirm(group, ana, request).status_code == 400  # a second tap


def test_it_needs_an_organiser_the_right_digits_and_the_old_device_away(group, ana, ben, guest):
    tablet, request = ask(group, guest)
    assert ask(group, guest, tablet)[1] == request
    assert "still on the site" in confirm(group, ana, request).text
    put_away(guest)
    assert "new device" not in text_of(browser(ben).get(group.invitation_path))
    assert request.digits not in text_of(browser(ana).get(group.invitation_path)).split()
    assert confirm(group, ben, request).status_code == 403
    assert confirm(group, ana, request, f"{(int(request.digits) + 1) % 10_000:04}").status_code == 400
    DeviceRequest.objects.update(created_at=timezone.now() - timedelta(minutes=16))
    assert confirm(group, ana, request).status_code == 400
    assert group.members.filter(user=guest).exists()


def test_of_two_who_tap_one_name_only_the_one_whose_digits_are_read_gets_it(group, ana, guest):
    put_away(guest)
    (impostor, _his), (tablet, hers) = ask(group, guest), ask(group, guest)
    confirm(group, ana, hers)
    assert [client.get(group.get_absolute_url()).status_code for client in (impostor, tablet)] == [403, 302]
    assert not DeviceRequest.objects.exists()


def test_someone_with_an_account_is_not_listed_and_cannot_be_asked_for(group, ben, stranger):
    assert "Ben" not in browser().get(group.invitation_path).text
    with refused("has_account"):
        devices.ask(group.pk, group.invite, stranger, group.members.get(user=ben).pk)


@pytest.mark.parametrize("reason", ["the link is replaced", "the guest signs up"])
def test_a_request_lapses_when(group, ana, guest, reason):
    put_away(guest)
    _tablet, request = ask(group, guest)
    if reason == "the link is replaced":
        organising.replace_link(group.pk, ana, group.code)
    else:
        User.objects.filter(pk=guest.pk).update(is_guest=False)
    assert confirm(group, ana, request).status_code == 400


def test_that_is_not_me_takes_the_request_back(group, ana, guest):
    tablet, _request = ask(group, guest)
    page = tablet.post(f"{group.invitation_path}device/", {"member": ""}, follow=True)
    assert (DeviceRequest.objects.exists(), ana.notices.exists(), "Guest 1" in page.text) == (False,) * 3


def test_a_name_can_be_tapped_from_the_tvs_qr_code_too(group, ana, guest):
    display, tablet = connect_tv(browser(), group, ana), browser()
    put_away(guest)
    assert "Someone here has that name" in text_of(tablet.post(display.ask_path, {"name": "guest"}))
    page = tablet.post(display.ask_path, {"member": group.members.get(user=guest).pk}, follow=True)
    request = DeviceRequest.objects.get()
    assert (request.digits in text_of(page), group.invite in page.text) == (True, False)
    confirm(group, ana, request)
    assert tablet.get(display.ask_path).url == group.get_absolute_url()


def test_someone_who_only_used_the_link_and_inherits_the_role_cannot_take_a_hand(ana, stranger, cleo, guest):
    group = group_of(ana, stranger, guest)
    start_in(group, guest, ana)
    actions.ban(User.objects.create_superuser("Root"), guest, "Away", None)  # or she would be the heir
    membership.leave(group.pk, ana)
    membership.join(group.pk, cleo, group.invite)
    organising.set_organiser(group.pk, stranger, cleo.pk, is_organiser=True)
    put_away(guest)
    _accomplice, request = ask(group, guest)
    assert [confirm(group, heir, request).status_code for heir in (stranger, cleo)] == [403, 403]


def test_the_heir_is_whoever_has_played_most(ana, stranger, ben, guest):
    group = group_of(ana, stranger, ben, guest)
    played_in(group, ben, guest)
    membership.leave(group.pk, ana)
    put_away(guest)
    assert confirm(group, ben, ask(group, guest)[1]).status_code == 200
