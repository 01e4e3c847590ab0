import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from accounts.models import User
from games.engine import replay
from games.groups import membership
from games.models import Game, Lobby, PlayerGroup, Report, Tournament
from games.play import storage
from tests.hosting.stored import STORED_SITES, ask, unpack
from tests.support.cast import browser, finished_game
from tests.support.servers import Site


def test_it_fills_an_empty_site_with_samples_that_nobody_can_log_in_as_and_removes_them(owner, moderator):
    call_command("demo", stdout=(printed := StringIO()))

    samples = User.objects.filter(is_staff=False)
    assert {(user.username[:5], user.has_usable_password(), user.is_staff) for user in samples} == {
        ("Demo ", False, False)
    }
    assert [replay(storage.record_of(game)).winner is not None for game in Game.objects.all()] == [True] * 9
    assert Report.objects.get().evidence
    pages = [browser(owner).get(path) for path in re.findall(r":8000(\S+)", printed.getvalue())]
    assert ["Demo " in page.text for page in pages] == [True, True, True, False, True, True]
    assert "Demo " in browser(owner).post(pages[3].request["PATH_INFO"], follow=True).text  # joins the group

    real_game = finished_game(owner, moderator, bots=["easy"])
    real_group = membership.create(owner, "Sample group")
    call_command("demo", "--remove", stdout=StringIO())

    assert set(User.objects.all()) == {owner, moderator}
    assert list(Lobby.objects.all()) == [real_game.lobby]
    assert list(PlayerGroup.objects.all()) == [real_group]
    assert (Tournament.objects.count(), Report.objects.count()) == (0, 0)
    assert "Demo " not in browser().get("/leaderboard/").text


def test_a_real_player_with_a_sample_s_name_is_not_removed(db):
    namesake = User.objects.create_user("Demo Alice", password="a real password")
    call_command("demo", "--remove", stdout=(printed := StringIO()))
    assert (list(User.objects.all()), printed.getvalue()) == (
        [namesake],
        "This site has no sample players.\n",
    )


@pytest.mark.parametrize("dump", STORED_SITES[:2], ids=lambda dump: dump.stem)
def test_the_samples_of_an_earlier_release_are_removed(dump, tmp_path):
    database = unpack(tmp_path / "crazy8.sqlite3", dump)
    result = Site(tmp_path).manage("demo", "--remove")
    assert result.returncode == 0, result.stderr
    assert {name for (name,) in ask(database, "SELECT username FROM accounts_user")} == {
        "Ana",
        "Ben",
        "Cléo",
        "Maude",
    }
    assert ask(database, "SELECT status FROM games_game") == [("playing",)]
    for table in ("playergroup", "tournament", "report"):
        assert ask(database, f"SELECT * FROM games_{table}") == []


def test_it_leaves_a_site_with_players_alone(ana):
    with pytest.raises(CommandError, match="not empty"):
        call_command("demo")
    assert list(User.objects.all()) == [ana]
