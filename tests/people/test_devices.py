from datetime import timedelta
from functools import partial

import pytest
from django.contrib.auth import get_user
from django.utils import timezone

from accounts.models import Device, User
from accounts.person_keys import person_key
from tests.accounts.test_signing_in import sign_up
from tests.support.cast import HTMX, browser, finished_game, start_game, text_of
from tests.support.databases import at_once

MESSENGER = {"User-Agent": "Mozilla/5.0 (iPhone) [FBAN/MessengerForiOS]"}
SAFARI = {"User-Agent": "Mozilla/5.0 (iPhone) Version/17.0 Safari/604.1"}


def link_from(device):
    return device.post("/accounts/devices/").url


def who(device):
    return device.get("/rules/").wsgi_request.user


def two_devices(person):
    old, new = browser(person, headers=MESSENGER), browser(headers=SAFARI)
    new.post(link_from(old))
    return old, new


@pytest.mark.parametrize("person", ["guest", "ana"])
def test_a_link_signs_in_one_more_device_and_both_stay(person, request):
    person = request.getfixturevalue(person)
    old, new = browser(person), browser(headers=SAFARI)
    link = link_from(old)
    assert (link_from(old), "<svg" in old.get(link).text) == (link, True)
    assert f"Are you {person}?" in text_of(browser().get(link))  # a preview spends nothing
    waiting = old.get(f"{link}poll/").text
    for _tap in range(2):
        assert new.post(link).url == "/"
    assert (who(old), who(new), browser().post(link).status_code) == (person, person, 410)
    assert old.get(f"{link}poll/").text != waiting
    assert "A device was added: iPhone · Safari" in text_of(old.get(link, follow=True))


def test_a_home_screen_app_types_the_code(guest):
    old, app = browser(guest), browser()
    code = old.get(link_from(old)).context["code"]
    app.post(app.post("/join/", {"code": code.lower()}).url)
    assert who(app) == guest


@pytest.mark.parametrize("how", ["ten minutes", "a logout", "a new password"])
def test_a_code_ends_with(ana, how):
    link = link_from(old := browser(ana))
    if how == "ten minutes":
        assert Device.objects.get().code_ends_at <= timezone.now() + timedelta(minutes=10)
        Device.objects.update(code_ends_at=timezone.now())
    elif how == "a logout":
        old.post("/accounts/logout/")
    else:
        ana.set_password("another")
        ana.save()
    assert browser().post(link).status_code == 410


def test_only_its_own_person_sees_a_device_and_signs_it_out(guest, stranger):
    old, new = two_devices(guest)
    assert all(name in text_of(new.get("/accounts/devices/")) for name in ("· Messenger", "· Safari"))
    form = {"sign_out": guest.devices.get(name="iPhone · Messenger").pk}
    browser(stranger).post("/accounts/devices/", form)
    assert who(old) == guest
    for _tap in range(2):
        new.post("/accounts/devices/", form)
    assert (who(old).is_authenticated, who(new)) == (False, guest)


def test_a_guest_who_signs_up_stays_signed_in_on_both(guest):
    old, new = two_devices(guest)
    sign_up(new, "Mamie")
    assert (who(old), who(new), who(old).is_guest) == (guest, guest, False)


def test_it_is_offered_inside_messenger_until_done_and_on_a_new_home_screen_app(guest):
    assert "only inside Messenger" in text_of(browser(guest, headers=MESSENGER).get("/"))
    assert 'id="device-offer"' not in browser(guest, headers=SAFARI).get("/").text
    assert 'id="device-offer"' not in two_devices(guest)[0].get("/").text
    assert "on-home-screen" in browser(headers=SAFARI).get("/").text


def test_a_link_opened_on_somebody_elses_device_merges_only_when_asked(ana, guest, stranger):
    game, tablet = finished_game(guest), browser(guest)
    tablet.post(link_from(browser(ana)))
    assert (who(tablet), ana.seats.exists()) == (ana, False)
    form = {"person": person_key(guest), "merge": 1}
    browser(stranger).post("/accounts/switch/", form)
    assert "Switch to Guest" in text_of(tablet.get("/accounts/"))
    tablet.post("/accounts/switch/", form)
    assert (ana.seats.get().game, User.objects.filter(pk=guest.pk).exists()) == (game, False)


def test_an_account_left_on_a_device_is_never_merged_away(ana, guest):
    tablet = browser(ana)
    tablet.post(link_from(browser(guest)))
    tablet.post("/accounts/switch/", {"person": person_key(ana), "merge": 1})
    assert User.objects.count() == 2


@pytest.mark.parametrize("path", [f"/seat/{'a' * 22}/", f"/events/place/{'a' * 22}/"])
def test_a_link_from_an_earlier_release_says_what_to_do(db, path):
    page = browser().get(path)
    assert (page.status_code, "Add a device" in text_of(page)) == (410, True)


@pytest.mark.locking
@pytest.mark.django_db(transaction=True)
def test_of_two_devices_that_send_one_code_together_one_gets_in(guest):
    link, rivals = link_from(browser(guest)), [browser(), browser()]
    answers = at_once(*(partial(rival.post, link) for rival in rivals))
    assert sorted(answer.status_code for answer in answers) == [302, 410]
    assert sum(get_user(rival) == guest for rival in rivals) == 1


@pytest.mark.parametrize("proof", ["another device", "a game together"])
def test_a_tablets_owner_cannot_swallow_whoever_borrowed_it(ana, guest, proof):
    tablet, phone = browser(ana), browser(guest)
    tablet.post(link_from(phone))
    assert who(tablet) == guest
    tablet.post("/accounts/switch/", {"person": person_key(ana)})
    assert who(tablet) == ana
    if proof == "a game together":
        start_game(ana, guest)
        guest.devices.filter(session=phone.session.session_key).delete()
    answer = tablet.post("/accounts/switch/", {"person": person_key(guest), "merge": 1}, headers=HTMX)
    assert (answer.status_code, User.objects.filter(pk=guest.pk).exists()) == (409, True)
