import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from accounts.models import User
from games.engine import replay
from games.models import Game, Report
from games.play import storage
from tests.support.cast import browser


def test_it_fills_an_empty_site_with_samples_that_nobody_can_log_in_as(owner):
    call_command("demo", stdout=(printed := StringIO()))

    samples = User.objects.exclude(pk=owner.pk)
    assert {(user.username[:5], user.has_usable_password(), user.is_staff) for user in samples} == {
        ("Demo ", False, False)
    }
    assert [replay(storage.record_of(game)).winner is not None for game in Game.objects.all()] == [True] * 9
    assert Report.objects.get().evidence
    pages = [browser(owner).get(path) for path in re.findall(r":8000(\S+)", printed.getvalue())]
    assert ["Demo " in page.text for page in pages] == [True, True, True, False, True, True]
    assert "Demo " in browser(owner).post(pages[3].request["PATH_INFO"], follow=True).text  # joins the group


def test_it_leaves_a_site_with_players_alone(ana):
    with pytest.raises(CommandError, match="not empty"):
        call_command("demo")
    assert list(User.objects.all()) == [ana]
