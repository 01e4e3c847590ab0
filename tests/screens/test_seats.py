import re

from accounts.models.looks import Avatar, Colour
from accounts.names import BOT_NAMES
from games.play import commit
from games.play.table import Player
from games.screens.looks import BOT_LOOKS, Look, looks_of
from games.screens.region import render
from games.screens.table import public_regions
from tests.support.cast import HTMX, arrange_table, browser, send, start_game, table_of
from tests.support.servers import ROOT


def test_every_avatar_and_colour_is_drawn():
    static = ROOT / "crazy8site/static"
    drawn = re.findall(r'<symbol id="(\w+)"', (static / "img/avatars.svg").read_text(encoding="utf-8"))
    assert sorted(drawn) == sorted([*Avatar.values, *(BOT_LOOKS[name].avatar for name in BOT_NAMES)])
    shades = (static / "css/avatars.css").read_text(encoding="utf-8")
    assert re.findall(r'data-colour="(\w+)"', shades) == Colour.values


def test_people_who_have_not_chosen_all_look_different():
    looks = looks_of(tuple(Player(24 * n, "Twin") for n in range(1, 7)))
    assert len({look.avatar for look in looks}) == len({look.colour for look in looks}) == 6


def test_a_choice_comes_before_anyone_elses_usual_look():
    usual, bot = looks_of((Player(1, "Ana"), Player(None, "Huard", bot="easy")))
    chooser = Player(2, "Ben", avatar=usual.avatar, colour=bot.colour)
    ana, huard, ben = looks_of((Player(1, "Ana"), Player(None, "Huard", bot="easy"), chooser))
    assert ben == Look(usual.avatar, bot.colour)
    assert ana.avatar != ben.avatar
    assert (huard.avatar, huard.colour != ben.colour) == ("huard", True)


def test_a_new_avatar_shows_at_a_running_table_and_saves_nothing_else(ana, ben):
    game = start_game(ana, ben)
    before = table_of(game)
    form = {"avatar": "tuque", "theme": "dark"}
    browser(ana).post("/accounts/preferences/", form, headers={**HTMX, "HX-Trigger-Name": "avatar"})
    assert "#tuque" in render(public_regions(table_of(game), before)["who-0"], "en")
    assert table_of(game).revision == before.revision + 1
    ana.refresh_from_db()
    assert (ana.theme, ana.sound) == ("auto", True)


def test_a_guest_is_marked_at_a_public_table_and_anyone_away_at_any(ana, guest):
    for public in (True, False):
        game = start_game(ana, guest, public=public)
        table = commit.change(game.pk, lambda table, now: table.with_player(0, away_since=now))
        marks = [re.findall("<small>(.*?)<", render(public_regions(table)[f"who-{s}"], "en")) for s in (0, 1)]
        assert marks == [["away"], ["guest"] * public]
        send(game, 1, "leave")


def test_the_track_and_the_wild_ranks_are_sent_only_when_a_round_changes(ana, ben, cleo):
    game = start_game(ana, ben, cleo)
    start = arrange_table(game, ["9C KD", "7C 7H", "KS QS"])
    played = send(game, 0, "play", "9C")
    assert not {"track", "who-1"} & public_regions(played, start).keys()
    regions = public_regions(send(game, 1, "play", "7C 7H"), played)
    steps = render(regions["track"], "en").split("<li")[1:]
    assert [step.count("<svg") for step in steps] == [2, 1, 0, 0, 0, 0, 0, 0, 0]
    assert "Round 7" in render(regions["who-1"], "en")
