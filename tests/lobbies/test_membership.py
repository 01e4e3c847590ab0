from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from accounts.models import User
from games.engine.proof import flaw
from games.lobbies import hosting, membership, start
from games.lobbies.quick_game import quick_game
from games.models import Lobby, Member
from games.people import blocks, removals
from games.play import storage
from tests.support.cast import browser, open_lobby, refused, run_duties, start_game, table_of, text_of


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
        hosting.add_bot(lobby.pk, ana, "expert")
    with refused("full"):
        hosting.add_bot(lobby.pk, ana, "easy")
    for member in lobby.members.all()[:2]:
        hosting.remove_bot(lobby.pk, ana, member.pk)
    with refused("level"):
        hosting.add_bot(lobby.pk, ana, "genius")
    hosting.add_bot(lobby.pk, ana, "easy")
    assert names(lobby) == ["Ana", "Huard", "Orignal", "Harfang", "Caribou", "Castor"]


def test_the_removed_and_the_blocked_stay_out(ana, ben, cleo):
    lobby = open_lobby(ana, ben)
    removals.remove(lobby, ana, ben)
    blocks.set_blocked(ana, cleo, blocked=True)
    for person, why in ((ben, "removed"), (cleo, "unwelcome")):
        with refused(why):
            membership.join(lobby.pk, person)
        assert quick_game(person) != lobby
    blocks.set_blocked(ana, cleo, blocked=False)
    membership.join(lobby.pk, cleo)
    assert names(lobby) == ["Ana", "Cléo"]


def test_a_game_needs_three_and_starts_once(ana, ben):
    lobby = open_lobby(ana, ben, size=5)
    with refused("too_few"):
        start.start(lobby.pk, ana)
    game = start.start(lobby.pk, ana, fill_to=3)
    assert sorted(map(str, game.seats.all())) == ["Ana", "Ben", "Castor"]
    assert start.start(lobby.pk, ana) == game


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
    open_short = partial(open_lobby, first_round=5)
    open_short(ana, size=4)
    open_short(ana, ben, public=False)
    open_short(ana, ben, cleo)
    Lobby.objects.filter(pk=open_short(ana, ben).pk).update(seen_at=ago(minutes=7))
    best = open_short(ben, cleo, size=4)
    assert quick_game(stranger) == quick_game(stranger) == best
    assert names(best) == ["Ben", "Cléo", "Stranger"]


def test_quick_game_opens_a_lobby_rather_than_join_someone_i_blocked(ana, ben):
    open_lobby(ben, first_round=5)
    blocks.set_blocked(ana, ben, blocked=True)
    lobby = quick_game(ana)
    assert (lobby.host, lobby.public, lobby.turn_seconds) == (ana, True, 30)


def test_a_host_has_five_open_lobbies_at_most(ana):
    first, *_ = [open_lobby(ana) for _ in range(5)]
    with refused("too_many_lobbies"):
        open_lobby(ana)
    membership.leave(first.pk, ana)
    assert open_lobby(ana).host == ana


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
    Lobby.objects.update(seen_at=ago(minutes=minutes), due_at=ago(minutes=0))
    run_duties()
    assert (Lobby.objects.listed().exists(), Lobby.objects.get().status) == (listed, status)


def test_a_private_lobby_grows_to_six_and_then_stops_offering_a_seat(ana):
    lobby = open_lobby(ana, public=False, size=3)
    address = lobby.get_absolute_url()
    for number in range(5):
        assert "Take a seat" in text_of(browser().get(address))
        browser().post(f"{address}join/", {"name": f"Cousin {number}"})
    assert (Lobby.objects.get().size, lobby.members.count()) == (6, 6)
    page = text_of(browser().get(address))
    assert ("This table is full" in page, "Take a seat" in page) == (True, False)
    late = browser().post(f"{address}join/", {"name": "Too late"}, follow=True)
    assert "no seat left" in text_of(late)
    assert not late.wsgi_request.user.is_authenticated


def test_a_name_is_distinct_only_at_its_table(ana, ben):
    tables = [open_lobby(host, public=False).get_absolute_url() for host in (ana, ben)]
    for address in tables:
        assert browser().post(f"{address}join/", {"name": "Grand-maman"}).url == address
    assert [str(member) for member in Member.objects.filter(user__is_guest=True)] == ["Grand-maman"] * 2
    for imitation in ("grand maman", "Grand-rnaman!", "Аna"):
        assert "Is that you?" in text_of(browser().post(f"{tables[0]}join/", {"name": imitation}))


def test_namesakes_are_told_apart_in_the_lobby_the_game_and_the_record(ana, ben):
    namesake = User.objects.create_user("guest-1", display_name="ANA", is_guest=True)
    page = text_of(browser(ben).get(open_lobby(namesake, ana, ben).get_absolute_url()))
    assert "ANA 2 Host Guest Ana Ben" in page.replace("Change my name", "")
    game = start_game(namesake, ana, ben)
    assert [player.name for player in table_of(game).players] == ["ANA 2", "Ana", "Ben"]
    assert storage.record_of(game).players == ("ANA 2", "Ana", "Ben")
    browser(ana).post("/accounts/name/", {"display_name": "Anaïs 😊"})
    assert [player.name for player in table_of(game).players] == ["ANA", "Anaïs 😊", "Ben"]
    assert "Anaïs 😊" in text_of(browser().get("/players/Ana/"))
