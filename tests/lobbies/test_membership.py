from datetime import timedelta

import pytest
from django.utils import timezone

from games.engine.proof import flaw
from games.lobbies import chat, housekeeping, membership, start
from games.lobbies.rematch import rematch
from games.models import Lobby
from games.play import storage
from tests.support.cast import browser, finished_game, open_lobby, refused, start_game


def names(lobby):
    return [str(member) for member in lobby.members.all()]


def ago(**span):
    return timezone.now() - timedelta(**span)


def test_the_last_seat_goes_to_one_person(ana, ben, cleo, stranger):
    lobby = open_lobby(ana, ben)
    membership.join(lobby.pk, cleo)
    membership.join(lobby.pk, cleo)
    with refused("full"):
        membership.join(lobby.pk, stranger)
    assert names(lobby) == ["Ana", "Ben", "Cléo"]


def test_an_invited_friend_comes_before_a_bot(ana, ben):
    private, public = (open_lobby(ana, bots=["easy", "expert"], public=public) for public in (False, True))
    membership.join(private.pk, ben)
    assert names(private) == ["Ana", "Castor", "Ben"]
    with refused("full"):
        membership.join(public.pk, ben)


def test_hosting_passes_to_a_person_and_the_last_one_closes_the_lobby(ana, ben, cleo):
    lobby = open_lobby(ana, ben, bots=["normal"])
    membership.leave(lobby.pk, ana)
    assert Lobby.objects.get().host == ben
    membership.leave(lobby.pk, ben)
    assert (Lobby.objects.get().status, names(lobby)) == ("closed", [])
    with refused("not_open"):
        membership.join(lobby.pk, cleo)


def test_the_host_adds_and_removes_bots(ana):
    lobby = open_lobby(ana, size=6)
    for _ in range(5):
        membership.add_bot(lobby.pk, ana, "expert")
    with refused("full"):
        membership.add_bot(lobby.pk, ana, "easy")
    for member in lobby.members.all()[:2]:
        membership.remove(lobby.pk, ana, member.pk)
    with refused("level"):
        membership.add_bot(lobby.pk, ana, "genius")
    membership.add_bot(lobby.pk, ana, "easy")
    assert names(lobby) == ["Ana", "Huard", "Orignal", "Harfang", "Caribou", "Castor"]


def test_the_removed_and_the_blocked_stay_out(ana, ben, cleo):
    lobby = open_lobby(ana, ben)
    membership.remove(lobby.pk, ana, lobby.members.get(user=ben).pk)
    chat.set_blocked(ana, cleo, blocked=True)
    for person in (ben, cleo):
        with refused("unwelcome"):
            membership.join(lobby.pk, person)
        assert membership.quick_game(person) != lobby
    chat.set_blocked(ana, cleo, blocked=False)
    membership.join(lobby.pk, cleo)
    assert names(lobby) == ["Ana", "Cléo"]


def test_a_game_needs_three_and_starts_once(ana, ben):
    lobby = open_lobby(ana, ben, size=5)
    with refused("too_few"):
        start.start(lobby.pk, ana)
    game = start.start(lobby.pk, ana, fill_to=3)
    assert sorted(map(str, game.seats.all())) == ["Ana", "Ben", "Castor"]
    with refused("not_open"):
        start.start(lobby.pk, ana)


def test_only_a_first_contribution_goes_into_the_deal(ana, ben):
    lobby = open_lobby(ana, ben)
    for offer in ("a" * 32, "b" * 32):
        membership.contribute(lobby.pk, ana, offer)
    assert (
        browser(ben)
        .post(f"{lobby.get_absolute_url()}contribute/", {"contribution": "c" * 32 + "\n"})
        .status_code
        == 400
    )
    game = start.start(lobby.pk, ana, fill_to=3)
    assert game.seats.get(user=ana).contribution == "a" * 32
    assert flaw(storage.record_of(game).proof, game.seed, 3) is None


def test_quick_game_picks_the_lobby_nearest_to_starting(ana, ben, cleo, stranger):
    open_lobby(ana, size=4)
    open_lobby(ana, ben, public=False)
    open_lobby(ana, ben, cleo)
    Lobby.objects.filter(pk=open_lobby(ana, ben).pk).update(seen_at=ago(minutes=7))
    best = open_lobby(ben, cleo, size=4)
    assert membership.quick_game(stranger) == membership.quick_game(stranger) == best
    assert names(best) == ["Ben", "Cléo", "Stranger"]


def test_quick_game_opens_a_lobby_rather_than_join_someone_i_blocked(ana, ben):
    open_lobby(ben)
    chat.set_blocked(ana, ben, blocked=True)
    lobby = membership.quick_game(ana)
    assert (lobby.host, lobby.public, lobby.turn_seconds) == (ana, True, 30)


def test_a_host_has_five_open_lobbies_at_most(ana):
    first, *_ = [open_lobby(ana) for _ in range(5)]
    with refused("too_many_lobbies"):
        open_lobby(ana)
    membership.leave(first.pk, ana)
    assert open_lobby(ana).host == ana


def test_a_rematch_keeps_the_group_and_the_rules(ana, ben, stranger):
    old = finished_game(ana, ben, bots=["normal"], timer=15).lobby
    with refused("not_present"):
        rematch(old.pk, stranger)
    new = rematch(old.pk, ben)
    assert membership.quick_game(stranger) != new
    assert rematch(old.pk, ana) == new
    assert names(new) == ["Ben", "Castor", "Ana"]
    assert (new.rules, new.turn_seconds, new.public, new.size) == (old.rules, 15, True, 3)
    for person in (ana, ben):
        membership.leave(new.pk, person)
    assert rematch(old.pk, ana) != new


def test_no_rematch_before_the_end(ana):
    for lobby in (open_lobby(ana), start_game(ana).lobby):
        with refused("still_running"):
            rematch(lobby.pk, ana)


@pytest.mark.parametrize(
    ("public", "minutes", "listed", "status"),
    [
        (True, 1, True, "open"),
        (True, 6, False, "open"),
        (True, 61, False, "closed"),
        (False, 6 * 24 * 60, False, "open"),
        (False, 8 * 24 * 60, False, "closed"),
    ],
)
def test_idle_lobbies(ana, public, minutes, listed, status):
    open_lobby(ana, public=public)
    Lobby.objects.update(seen_at=ago(minutes=minutes))
    housekeeping.sweep()
    assert (Lobby.objects.listed().exists(), Lobby.objects.get().status) == (listed, status)


def test_nobody_waits_for_a_host_who_has_gone(ana, ben):
    lobby = open_lobby(ana, ben)
    lobby.members.filter(user=ana).update(seen_at=ago(minutes=7))
    housekeeping.sweep()
    assert (Lobby.objects.get().host, names(lobby)) == (ben, ["Ben"])
