import pytest
from django.contrib.auth import get_user

from accounts.models import Block, User
from games.lobbies import chat
from games.models import Career, Lobby, Report
from games.moderation import actions, reports
from games.people import blocks, holdings, removals
from tests.support.cast import (
    PASSWORD,
    browser,
    finished_game,
    open_lobby,
    send,
    start_game,
    table_of,
    text_of,
)


def log_in_over(guest, account, **fields):
    client = browser(guest)
    client.post(
        "/accounts/login/", {"login": account.username, "password": PASSWORD, "is_guest": "yes", **fields}
    )
    return client


def test_a_guest_who_logs_in_keeps_seats_hosting_and_history(guest, ana, ben):
    played, running, lobby = (
        finished_game(guest, ben),
        start_game(guest, ben, public=False),
        open_lobby(guest, ben),
    )
    finished_game(ana)
    wins, hand = (
        sum(Career.objects.filter(user__in=[guest, ana]).values_list("wins", flat=True)),
        table_of(running).state.hands[0],
    )
    chat.say(running.pk, guest, "Hello")

    client = log_in_over(guest, ana)

    assert get_user(client) == ana
    assert not User.objects.filter(pk=guest.pk).exists()
    player = table_of(running).players[0]
    assert (player.user_id, player.name, player.guest, player.host, player.stand_in) == (
        ana.pk,
        "Ana",
        False,
        True,
        False,
    )
    assert table_of(running).state.hands[0] == hand
    assert send(running, 0, "draw")
    assert "Ana Hello" in text_of(client.get(running.get_absolute_url()))
    assert client.post(f"{lobby.get_absolute_url()}start/", {"fill_to": 3}).url == lobby.get_absolute_url()
    assert played.get_absolute_url() in client.get("/games/").text
    assert Career.objects.values_list("games", "wins").get(user=ana) == (2, wins)


def test_where_both_have_a_place_the_account_keeps_its_own(guest, ana, ben):
    played, running, lobby = (
        finished_game(guest, ana),
        start_game(guest, ana, ben, public=False),
        open_lobby(guest, ana),
    )
    log_in_over(guest, ana)
    left, kept, _ben = table_of(running).players
    assert (left.user_id, left.is_automatic, left.host) == (None, True, False)
    assert (kept.user_id, kept.is_automatic, kept.host) == (ana.pk, False, True)
    assert [member.user for member in lobby.members.all()] == [ana]
    assert set(Lobby.objects.values_list("host", flat=True)) == {ana.pk}
    assert list(played.seats.values_list("user", flat=True))[:2] == [None, ana.pk]
    assert ana.career.games == 1


def test_no_sanction_block_or_report_is_shed(guest, ana, ben, cleo, moderator):
    lobby = open_lobby(cleo, guest)
    removals.remove(lobby, cleo, guest)
    for blocker, blocked in [(ben, guest), (ana, guest), (guest, cleo)]:
        blocks.set_blocked(blocker, blocked, True)
    reports.file_report(ben, guest, "conduct", "Rude", None, None)
    actions.mute(moderator, guest, "Rude", None)

    log_in_over(guest, ana)

    assert User.objects.get(pk=ana.pk).is_muted
    assert set(Block.objects.values_list("blocker", "blocked")) == {(ben.pk, ana.pk), (ana.pk, cleo.pk)}
    assert (Report.objects.get().accused, lobby.removals.get().user) == (ana, ana)


def test_a_banned_account_gains_no_seat_from_a_guest(guest, ana, ben, moderator):
    game, lobby = start_game(guest, ben), open_lobby(ben, guest)
    actions.ban(moderator, ana, "Abuse", None)
    log_in_over(guest, ana)
    assert table_of(game).players[0].stand_in
    assert lobby.members.count() == 1


def test_on_a_shared_device_nothing_is_merged_without_a_yes(guest, ana, ben):
    game = start_game(guest, ben, public=False)
    assert "“Guest” has been playing on this device. Is that you?" in text_of(
        browser(guest).get("/accounts/login/")
    )
    assert get_user(log_in_over(guest, ana, is_guest="")) == guest
    assert get_user(log_in_over(guest, ana, password="wrong")) == guest

    client = log_in_over(guest, ana, is_guest="no")
    assert (get_user(client), table_of(game).players[0].user_id) == (ana, guest.pk)
    client.post("/accounts/logout/")
    assert 'id="hand"' in client.get(game.get_absolute_url()).text
    assert get_user(client) == guest


def test_a_guest_set_aside_comes_back_however_the_login_ends(guest, ana, ben):
    start_game(guest, ben)
    device = browser(guest)
    device.post("/accounts/login/", {"login": "Ana", "password": PASSWORD, "is_guest": "no"})
    assert device.get("/").wsgi_request.user == ana
    ana.set_password("changed on another device")
    ana.save()
    assert device.get("/").wsgi_request.user == guest
    device.post("/accounts/logout/")
    assert not device.get("/").wsgi_request.user.is_authenticated


@pytest.mark.parametrize(
    ("name", "title", "is_kept"),
    [
        ("Les jumeaux", "Soirée chez les Gagnon", True),
        ("Les jumeaux", "Avec les jumeaux", False),
        ("Marie Tremblay", "Famille Tremblay", True),
        ("Marie Tremblay", "La fête de Marie", False),
        ("Luc", "Luc et ses amis", False),
    ],
)
def test_deleting_someone_clears_only_titles_that_name_them_and_merging_none(
    guest, ana, ben, name, title, is_kept
):
    lobby = open_lobby(ana, guest, ben)
    Lobby.objects.update(title=title)
    User.objects.filter(pk__in=[guest.pk, ben.pk]).update(display_name=name)
    holdings.merge(User.objects.get(pk=guest.pk), ana)
    assert Lobby.objects.get(pk=lobby.pk).title == title
    holdings.delete(User.objects.get(pk=ben.pk))
    assert bool(Lobby.objects.get(pk=lobby.pk).title) == is_kept
