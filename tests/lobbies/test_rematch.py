import pytest

from games.lobbies import membership, start
from games.lobbies.quick_game import quick_game
from games.lobbies.rematch import decline, rematch
from games.models import Lobby
from tests.lobbies.test_membership import names
from tests.support.cast import browser, finished_game, open_lobby, refused, start_game, text_of


def test_a_rematch_keeps_the_group_and_the_rules(ana, ben, stranger):
    old = finished_game(ana, ben, bots=["normal"], timer=15).lobby
    with refused("not_present"):
        rematch(old.pk, stranger)
    new = rematch(old.pk, ben)
    assert quick_game(stranger) != new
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


@pytest.fixture
def old(ana, ben, cleo):
    return finished_game(ana, ben, cleo, public=False).lobby


def page(user, lobby):
    return text_of(browser(user).get(lobby.get_absolute_url()))


def test_a_rematch_keeps_the_host_and_the_tables_name(old, ana, ben):
    new = rematch(old.pk, ben)
    assert (new.host, "Ana’s table" in page(ben, new)) == (ana, True)
    membership.leave(new.pk, ben)
    Lobby.objects.filter(pk=old.pk).update(title="Sunday")
    assert rematch(old.pk, ben).title == "Sunday"


def test_both_tables_show_who_accepted_declined_or_is_deciding(old, ana, ben, cleo):
    new = rematch(old.pk, ben)
    decline(old.pk, cleo)
    assert "Ana is deciding… Ben is in. Cléo said no." in page(ana, old)
    assert "Ana is deciding… Cléo said no." in page(ben, new)
    rematch(old.pk, cleo)
    membership.leave(new.pk, ben)
    assert "Ana is deciding… Ben said no. Cléo is in." in page(ana, old)


def test_the_finished_table_hears_of_each_change_to_its_rematch(
    old, ana, ben, django_capture_on_commit_callbacks
):
    new = rematch(old.pk, ben)
    before = Lobby.objects.get(pk=old.pk).revision
    with django_capture_on_commit_callbacks(execute=True):
        membership.join(new.pk, ana)
    assert Lobby.objects.get(pk=old.pk).revision > before


def test_a_host_who_declines_passes_hosting_on(old, ana, ben):
    new = rematch(old.pk, ben)
    decline(old.pk, ana)
    assert "You are now the host." in page(ben, new)


def test_a_rematch_is_no_longer_offered_once_it_has_started(old, ana, ben):
    new = rematch(old.pk, ana)
    assert "Join the rematch" in page(ben, old)
    start.start(new.pk, ana, fill_to=3)
    shown = page(ben, old)
    assert ("The rematch has started." in shown, "Join the rematch" in shown) == (True, False)
