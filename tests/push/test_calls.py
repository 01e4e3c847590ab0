"""Each thing that is pushed, and playing bots on a quiet site until someone comes."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from games.groups.organising import set_organiser
from games.lobbies import presence, start
from games.lobbies.quick_game import quick_game
from games.models import Game, Lobby, Member, Push, Tournament
from games.people import vouching
from games.push.outbox import send_due
from games.tournaments import organising
from tests.support.cast import (
    HTMX,
    arrange_table,
    browser,
    go_away,
    leave_the_site,
    run_duties,
    send,
    start_game,
    table_of,
    text_of,
)
from tests.support.events import event_of
from tests.support.groups import group_of

HANDS = ["6C 7C 9C", "TC QC KC", "3C 5C 6C"]


def test_the_others_are_waiting_once_for_each_absence(ana, ben, cleo, phone_of):
    phone, game = phone_of(ben), start_game(ana, ben, cleo, public=False, timer=30)
    go_away(game, ben)
    send_due()
    assert phone.received == []
    for _turn in range(2):
        arrange_table(game, HANDS)
        send(game, 0, "play", "6C")
        send_due()
    assert phone.sentences == ["It is your turn, and the others are waiting."]
    presence.mark_seen({(game.pk, ben.pk)})
    assert not ben.notices.exists()

    go_away(game, ben)
    assert ben.notices.count() == 1
    send(game, 0, "pause")
    send_due()
    assert (len(phone.received), ben.notices.count()) == (1, 0)


def test_an_event_that_moves_is_near_and_begins(ana, ben, cleo, phone_of):
    phone = phone_of(ben, time_zone="Europe/Paris")
    event = event_of(ana, ben, cleo, starts_at=timezone.now() + timedelta(days=2))
    next_july = datetime(timezone.now().year + 1, 7, 1, 17, tzinfo=UTC)
    leave_the_site(ben)
    organising.change(event.pk, ana, starts_at=next_july)
    run_duties()
    Tournament.objects.update(starts_at=timezone.now() + timedelta(minutes=14))
    run_duties(), run_duties()
    organising.start(event.pk, ana)
    run_duties()
    moved, soon, begun = phone.sentences
    assert moved == f"{event} has moved: July 1, {next_july.year}, 7 p.m. (CEST)"
    assert (soon.startswith(f"{event} starts soon:"), begun) == (True, "Your game has started.")
    assert 800 < phone.received[1].ttl <= 14 * 60
    assert [notice.kind for notice in ben.notices.all()] == ["game_started"]


def test_a_request_to_vouch_is_pushed_and_other_notices_are_not(ana, ben, guest, phone_of):
    phone, group = phone_of(ben), group_of(ana, ben, guest)
    leave_the_site(ana, guest)
    set_organiser(group.pk, ana, ben.pk, is_organiser=True)
    vouching.call_vouchers(vouching.ask(group, guest))
    send_due()
    assert [sentence[:37] for sentence in phone.sentences] == ["Someone on a new device says they are"]


def test_a_public_game_calls_only_those_who_asked(ana, ben, cleo, phone_of):
    asked, other = phone_of(ben), phone_of(cleo)
    asked.browser.post("/notifications/", {"on": "1"})
    leave_the_site(ben)
    lobby = quick_game(ana)
    send_due()
    assert (asked.sentences, other.sentences) == (["Someone is looking for a public game."], [])
    start.start(lobby.pk, ana, fill_to=3)
    assert not ben.notices.exists()


def waiting_with_bots(user):
    client, lobby = browser(user), quick_game(user)
    path = f"{lobby.get_absolute_url()}meanwhile/"
    first, second = (client.post(path, headers=HTMX).headers["HX-Redirect"] for _tap in range(2))
    game = Game.objects.get(seats__user=user)
    assert first == second == game.get_absolute_url()
    long_ago = timezone.now() - timedelta(minutes=20)
    Lobby.objects.filter(pk=lobby.pk).update(seen_at=long_ago, due_at=long_ago)
    Member.objects.update(seen_at=long_ago)
    run_duties()
    return client, lobby, game


def test_someone_who_plays_bots_meanwhile_is_found_and_called_and_keeps_both_games(ana, ben, phone_of):
    phone = phone_of(ana)
    client, lobby, game = waiting_with_bots(ana)
    leave_the_site(ana)
    assert quick_game(ben) == lobby
    run_duties()
    assert phone.sentences == ["Someone has come to your public table."]
    assert "Has been called" in text_of(browser(ben).get(lobby.get_absolute_url()))
    assert f'href="{lobby.get_absolute_url()}"' in client.get(game.get_absolute_url()).text

    presence.mark_seen({(lobby.pk, ana.pk)})
    together = start.start(lobby.pk, ana, fill_to=3)
    assert {ana.pk, ben.pk} <= {player.user_id for player in table_of(together).players}
    assert (table_of(game).is_over, ana.notices.count()) == (False, 0)


def test_nobody_is_dealt_into_a_timed_game_while_they_play_bots(ana, ben):
    _client, lobby, _game = waiting_with_bots(ana)
    quick_game(ben)
    game = start.start(lobby.pk, ben, fill_to=3)
    assert [seat.user for seat in game.seats.exclude(user=None)] == [ben]
    assert [notice.kind for notice in ana.notices.all()] == ["dealt_without"]


def test_someone_on_call_is_called_even_if_the_lobby_saw_them_a_moment_ago(ana, ben):
    _client, lobby, _game = waiting_with_bots(ana)
    presence.mark_seen({(lobby.pk, ana.pk)})
    quick_game(ben)
    assert [notice.kind for notice in ana.notices.all()] == ["player_came"]


def test_someone_who_turned_notifications_on_and_closed_the_lobby_stays_on_call(ana, ben, phone_of):
    phone, lobby = phone_of(ana), quick_game(ana)
    long_ago = timezone.now() - timedelta(minutes=10)
    Lobby.objects.update(seen_at=long_ago, due_at=long_ago)
    Member.objects.update(seen_at=long_ago)
    run_duties()
    assert quick_game(ben) == lobby
    send_due()
    assert phone.sentences == ["Someone has come to your public table."]


def test_a_group_that_is_turned_off_is_silent_about_its_events_and_its_vouching_too(
    ana, ben, guest, phone_of
):
    phone, group = phone_of(ben), group_of(ben, ana, guest)
    event = event_of(ana, ben, group_id=group.pk)
    ben.group_memberships.update(is_pushed_to=False)
    leave_the_site(ana, ben, guest)
    organising.change(event.pk, ana, starts_at=timezone.now() + timedelta(days=1))
    vouching.call_vouchers(vouching.ask(group, guest))
    send_due()
    assert (ben.notices.count(), phone.received) == (2, [])


def test_the_latest_word_waits_out_the_hourly_limit(ana, ben, phone_of):
    phone, event = phone_of(ben), event_of(ana, ben)
    leave_the_site(ben)
    for days in range(1, 7):
        organising.change(event.pk, ana, starts_at=timezone.now() + timedelta(days=days))
        send_due()
    assert len(phone.received) == 4
    Push.objects.filter(due_at=None).update(tried_at=timezone.now() - timedelta(minutes=61))
    Push.objects.exclude(due_at=None).update(due_at=timezone.now())
    send_due()
    assert [round(one.ttl / 86400) for one in phone.received] == [1, 2, 3, 4, 6]
