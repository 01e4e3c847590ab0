"""Who is pushed to, and what happens on the way."""

from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.http import http_date

from accounts.models import PushSubscription, User
from games.groups import membership, tables
from games.lobbies import membership as lobbies
from games.models import Push
from games.moderation import actions
from games.people import blocks, devices, holdings
from games.push import service as push_service
from games.push.outbox import send_due
from tests.support.cast import HTMX, PASSWORD, browser, leave_the_site, text_of
from tests.support.databases import at_once
from tests.support.groups import group_of
from tests.support.push import Phone


@pytest.fixture
def group(ana, ben):
    return group_of(ana, ben)


def seconds_to_next_try():
    return round((Push.objects.get().due_at - timezone.now()).total_seconds(), -1)


def time_passes():
    Push.objects.exclude(due_at=None).update(due_at=timezone.now())
    send_due()


def test_a_member_who_is_away_hears_who_opened_the_table_once_in_their_own_language(
    group, ana, ben, phone_of
):
    ana.display_name, group.name = "Ana <b>&", "Chez l'oncle"
    ana.save(), group.save()
    phone = phone_of(ben, "fr")
    lobby = tables.go_to_table(group.pk, ana)
    send_due(), time_passes()
    [(message, ttl, key)] = phone.received
    assert message["body"] == "Chez l'oncle : Ana <b>& a ouvert une table."
    assert 1790 < ttl <= 1800
    assert f'data-key="{key}"' in phone.browser.get("/notifications/").text
    assert phone.browser.get(message["url"]).url == lobby.get_absolute_url()


@pytest.mark.parametrize("page", ["open", "just closed"])
def test_a_notice_is_pushed_only_if_no_page_showed_it(group, ana, ben, phone_of, page):
    phone = phone_of(ben)
    leave_the_site(ben, seconds=2)
    tables.go_to_table(group.pk, ana)
    send_due()
    assert phone.received == []
    if page == "open":
        leave_the_site(ben, seconds=0)
    time_passes()
    assert len(phone.received) == (page == "just closed")
    assert "Ana has opened a table" in text_of(phone.browser.get("/rules/"))


STOPS = {
    "leaving": lambda group, ben, phone, **_: membership.leave(group.pk, ben),
    "logging out": lambda phone, **_: phone.browser.post("/accounts/logout/"),
    "being signed out": lambda ben, **_: devices.sign_out(ben, ben.devices.get().pk),
    "a new password elsewhere": lambda ben, **_: User.objects.filter(pk=ben.pk).update(password="other"),
    "a block": lambda ana, ben, **_: blocks.set_blocked(ben, ana, True),
    "a ban": lambda ben, moderator, **_: actions.ban(moderator, ben, "Abuse", None),
    "deletion": lambda ben, **_: holdings.delete(ben),
    "the group's switch": lambda group, phone, **_: phone.browser.post(
        "/notifications/", {"group": group.pk}
    ),
    "the device's switch": lambda ben, **_: browser(ben).post(
        "/notifications/", {"device": ben.devices.get().pk}
    ),
}


@pytest.mark.parametrize("how", STOPS)
def test_what_stops_it(group, ana, ben, cleo, moderator, phone_of, how):
    membership.join(group.pk, cleo, group.invite)
    phone, other = phone_of(ben), phone_of(cleo)
    STOPS[how](group=group, ana=ana, ben=ben, moderator=moderator, phone=phone)
    phone.browser.post("/notifications/subscribe/", phone.fields | {"renew": "1"})
    leave_the_site(ben)
    tables.go_to_table(group.pk, ana)
    send_due()
    assert (len(phone.received), len(other.received)) == (0, 1)


@pytest.mark.parametrize("change", ["signing up", "a new password"])
def test_it_outlasts_a_new_session_key(group, ana, ben, guest, phone_of, change):
    membership.join(group.pk, guest, group.invite)
    person, passwords = (
        guest if change == "signing up" else ben,
        dict.fromkeys(["password1", "password2"], "x" * 9 + "é1"),
    )
    phone = phone_of(person)
    path = "/accounts/signup/" if person == guest else "/accounts/password/change/"
    assert (
        phone.browser.post(path, {"username": "Zoé", "oldpassword": PASSWORD, **passwords}).status_code == 302
    )
    leave_the_site(person)
    tables.go_to_table(group.pk, ana)
    send_due()
    assert len(phone.received) == 1


def test_one_group_rings_four_times_an_hour_and_what_is_no_longer_true_is_not_sent(group, ana, ben, phone_of):
    phone = phone_of(ben)
    lobbies.leave(tables.go_to_table(group.pk, ana).pk, ana)
    send_due()
    assert phone.received == []
    for minutes_later in (0, 0, 0, 0, 0, 0, 61):
        Push.objects.update(tried_at=timezone.now() - timedelta(minutes=minutes_later))
        lobby = tables.go_to_table(group.pk, ana)
        send_due()
        lobbies.leave(lobby.pk, ana)
    assert len(phone.received) == 5


@pytest.mark.parametrize("status", [404, 410])
def test_a_subscription_that_is_gone_is_deleted(group, ana, ben, phone_of, service, status):
    phone_of(ben)
    service.answers = [(status, {})]
    tables.go_to_table(group.pk, ana)
    send_due()
    assert not PushSubscription.objects.exists()


def test_it_tries_again_as_told_until_it_expires(group, ana, ben, phone_of, service):
    phone = phone_of(ben)
    in_five_minutes = http_date(timezone.now().timestamp() + 301)
    service.answers = [(429, {"Retry-After": "120"}), (429, {"Retry-After": in_five_minutes}), (503, {})]
    tables.go_to_table(group.pk, ana)
    for wait in (120, 300, 20):
        time_passes()
        assert (seconds_to_next_try(), phone.received) == (wait, [])
    Push.objects.update(expires_at=timezone.now())
    time_passes()
    assert (Push.objects.count(), phone.received) == (0, [])


def test_a_silent_service_is_given_up_on_and_a_redirect_is_not_followed(
    group, ana, ben, phone_of, service, monkeypatch
):
    phone = phone_of(ben)
    tables.go_to_table(group.pk, ana)
    with monkeypatch.context() as patch:
        patch.setattr(push_service, "TIMEOUT", 0.05)
        service.is_answering.clear()
        service.answers = [(307, {"Location": f"{service.origin}/elsewhere"})] * 2
        send_due()
    assert Push.objects.get().due_at > timezone.now()
    service.is_answering.set()
    time_passes()
    assert ("/elsewhere" in service.paths_asked, phone.received, Push.objects.get().due_at) == (
        False,
        [],
        None,
    )


@pytest.mark.locking
@pytest.mark.django_db(transaction=True)
def test_processes_that_send_together_send_it_once(group, ana, ben, phone_of):
    phone = phone_of(ben)
    tables.go_to_table(group.pk, ana)
    assert at_once(send_due, send_due, send_due) == [None] * 3
    assert len(phone.received) == 1


KNOWN = [
    "web.push.apple.com",
    "fcm.googleapis.com:443",
    "updates.push.services.mozilla.com",
    "wns2-by3p.notify.windows.com",
]
UNKNOWN = [
    "fcm.googleapis.com.example.org",
    "fcm.googleapis.com@example.org",
    "fcm.googleapis.com:8443",
    "127.0.0.1",
]
UNKNOWN += [
    "example.org\\.push.apple.com",
    "example.org#.push.apple.com",
    "xfcm.googleapis.com",
    "storage.googleapis.com",
]


def test_only_the_four_services_and_sound_keys_are_taken(ana):
    def is_taken(endpoint, **fields):
        answer = client.post("/notifications/subscribe/", Phone(endpoint).fields | fields, headers=HTMX)
        assert answer.status_code in (204, 400)
        return answer.status_code == 204

    client, good = browser(ana), "https://fcm.googleapis.com/a"
    assert [host for host in KNOWN + UNKNOWN if is_taken(f"https://{host}/a")] == KNOWN
    assert not any(map(is_taken, [good.replace("https", "http"), f"{good}\nb", good + "a" * 2000]))
    assert not is_taken(good, p256dh="B" + "A" * 86)
    assert not is_taken(good, auth="short")


def test_a_tap_opens_as_the_right_person_of_a_shared_device_and_signs_nobody_in(
    group, ana, ben, cleo, phone_of
):
    phone = phone_of(ben)
    phone.browser.post(f"/device/{devices.make_code(browser(cleo).get('/') and cleo.devices.get())}/")
    lobby = tables.go_to_table(group.pk, ana)
    leave_the_site(ben, seconds=60)
    time_passes()
    [(message, *_)] = phone.received
    page = phone.browser.get(message["url"], follow=True)
    assert (page.wsgi_request.user, page.wsgi_request.path) == (ben, lobby.get_absolute_url())
    assert not browser().get(message["url"], follow=True).wsgi_request.user.is_authenticated
