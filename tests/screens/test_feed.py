import re

import pytest

from games.engine import Event
from games.play.table import FeedEntry, TableEvent
from games.screens.feed import now_region
from games.screens.region import render
from games.screens.table import public_regions, seat_regions
from tests.support.cast import arrange_table, send, start_game, table_of

pytestmark = pytest.mark.usefixtures("wait")


@pytest.fixture
def game(ana, ben, cleo):
    return start_game(ana, ben, cleo, public=False)


def lines(now, language="en"):
    items = re.findall(r"<li[^>]*>(.*?)</li>", re.sub("</?bdi[^>]*>", "", render(now, language)))
    return [re.sub(r'<b [^>]*data-card="(\w\w)".*?</b>', r"\1", item).replace("\xa0", " ") for item in items]


def told(table, seat, *events, language="en"):
    table = table._replace(feed=tuple(FeedEntry(1, event) for event in events))
    return lines(now_region(table, seat, None), language)


def test_a_turn_is_one_line_and_speaks_to_its_player(game):
    before = arrange_table(game, ["7H 9S", "2C KS", "KC 6H 6S"])
    table = send(game, 0, "draw")
    shown = [public_regions(table, before) | seat_regions(table, seat, "", before) for seat in (0, 1, None)]
    assert [lines(regions["now"]) for regions in shown] == [
        ["You drew and passed."],
        ["Ana drew and passed."],
        ["Ana drew and passed."],
    ]


def test_a_turn_that_goes_on_is_told_again_whole(game):
    arrange_table(game, ["2C 9S", "6C KS", "KC 6H 6S"])
    send(game, 0, "play", "2C", announce=True)
    before = send(game, 1, "draw")
    table = send(game, 1, "play", "6C")
    assert lines(now_region(table, 1, before)) == ["You took 2 cards and played 6C."]
    assert lines(now_region(table, 1, None), "fr") == [
        "Ana a joué 2C et dit « Dernière carte! » +2 pour vous.",
        "Vous avez ramassé 2 cartes et joué 6C.",
    ]


def test_what_a_turn_does_to_others_stays_on_its_line(game):
    events = [Event("played", 0, ("AC",), "H"), Event("skipped", 1), Event("new_round", 0, number=7)]
    assert told(table_of(game), 1, *events) == [
        "Ana played AC, asked for hearts and reached round 7. You miss a turn."
    ]


def test_a_catch_says_why_to_each_reader_and_escapes_names(game):
    table, caught = table_of(game).with_player(2, name="<Cléo>"), Event("caught", 2, number=2, target=0)
    assert [told(table, seat, caught)[0] for seat in range(3)] == [
        "&lt;Cléo&gt; caught you, as you had not called “Last card!”: +2.",
        "&lt;Cléo&gt; caught Ana, who had not called “Last card!”: +2.",
        "You caught Ana, who had not called “Last card!”: +2.",
    ]


def test_the_tables_own_events_have_their_own_lines(game):
    events = [TableEvent("timed_out", 0), Event("drew", 0), Event("passed", 0), TableEvent("stood_in", 0)]
    assert told(table_of(game), 0, *events, TableEvent("link_made", 0), Event("drew", 1)) == [
        "You ran out of time, drew and passed.",
        "A bot stands in for you.",
        "A link back to Ana’s seat has been made.",
        "Ben drew.",
    ]


def test_a_proposal_to_end_and_its_refusal_are_told(game):
    send(game, 0, "end")
    table = send(game, 1, "play_on")
    assert lines(now_region(table, 0, None)) == [
        "You want to end the game.",
        "Ben wants to keep playing, so the game goes on.",
    ]
    assert send(game, 2, "play_on") is None
