"""What a newcomer is shown and sent, outside the browser."""

import re

import pytest
from django.utils import translation

from accounts.models import User
from games.bots import LEVELS
from games.bots.match import match_steps
from games.lobbies import start
from games.lobbies.bot_games import BOTS, SHORT_GAME
from games.lobbies.quick_game import quick_game
from games.lobbies.rematch import rematch
from games.models import Game
from games.play import clocks
from games.review.analysis import analysis_of
from tests.support.cast import (
    PASSWORD,
    browser,
    finished_game,
    open_lobby,
    play_out,
    send,
    start_game,
    table_of,
    text_of,
)
from tests.support.claims import link_to
from tests.support.events import event_of
from tests.support.groups import group_of


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (lambda ana: open_lobby(ana, public=False), ""),
        (group_of, " · Chez nous"),
        (event_of, " · Le tournoi"),
    ],
)
def test_a_link_previews_in_its_makers_language_and_names_the_place(ana, make, name):
    with translation.override("fr"):
        place = make(ana)
    page = browser(headers={"Accept-Language": "en"}).get(link_to(place)).text
    assert re.search(r'og:title"\s+content="(.*?)"', page)[1] == f"Viens jouer au Crazy 8{name}"
    assert '<html lang="en"' in page


def test_a_group_is_offered_after_the_first_game_and_then_waits_in_the_menu(ana, ben):
    first = finished_game(ana, ben, public=False)
    rematch(first.pk, ben)
    play_out(second := start.start(rematch(first.pk, ana).pk, ana, fill_to=3))
    pages = [browser(ana).get(game.get_absolute_url()).text for game in (first, second)]
    assert [re.findall('id="(adopt.*?)"', page) for page in pages] == [["adopt"], ["adopt-run"]]


def test_bots_wait_for_a_newcomer_until_she_is_ready_and_only_in_her_first_game(ana, ben, settings):
    settings.TIME_TO_READ = {"alone": 600, "in company": 8}

    def bots_wait(game):
        table = table_of(game)
        return round(clocks.due_at(table._replace(state=table.state._replace(turn=2))) - table.since, 1)

    alone, together = start_game(ana, first_round=1), start_game(ana, ben)
    assert (bots_wait(alone), bots_wait(together)) == (600, 8)
    send(alone, 0, "ready")
    assert bots_wait(alone) == 0.7
    play_out(alone)
    assert bots_wait(start_game(ana)) == 0.7


@pytest.mark.slow
def test_nine_in_ten_short_games_end_within_eight_minutes():
    """With a normal bot as the person, at the pace that docs/analysis.md assumes."""
    bots = [LEVELS["normal"], *[LEVELS["easy"]] * BOTS]
    games = ([move for move, _state in match_steps(bots, f"s{seed}", SHORT_GAME)] for seed in range(200))
    seconds = sorted(sum(0.7 if m.seat else 3 for m in moves if m.do in ("play", "pass")) for moves in games)
    assert seconds[180] <= 8 * 60


def test_quick_game_passes_over_a_table_that_is_longer_than_it_promises(ana, ben, cleo):
    long = open_lobby(ana, size=4)
    assert quick_game(ben) != long
    short = open_lobby(ana, size=3, first_round=3)
    assert quick_game(cleo) == short


@pytest.mark.parametrize(
    ("cookie", "password", "is_me"),
    [("a", PASSWORD, True), ("a", "a wrong guess", False), ("b", PASSWORD, False)],
)
def test_a_sign_up_whose_answer_was_lost_logs_in_when_it_is_sent_again(db, cookie, password, is_me):
    first, again = browser(), browser()
    first.cookies["csrftoken"], again.cookies["csrftoken"] = "a" * 32, cookie * 32
    first.post("/accounts/signup/", {"username": "Denise", "password1": PASSWORD})
    page = again.post("/accounts/signup/", {"username": "Denise", "password1": password}, follow=True)
    assert (page.wsgi_request.user.is_authenticated, "taken" in page.text) == (is_me, not is_me)
    assert User.objects.count() == 1


@pytest.mark.parametrize("make", [open_lobby, group_of, event_of])
def test_a_namesake_is_told_why_her_name_has_a_number(ana, make):
    second = User.objects.create_user("ana2", display_name="Ana")
    link, told = (
        link_to(make(ana, ana, second) if make is event_of else make(ana, second)),
        "appear as Ana 2.",
    )
    assert [told in text_of(browser(one).get(link)) for one in (ana, second)] == [False, True]


def test_the_daily_deal_counts_my_turns(ana):
    table = browser(ana).post("/daily/").url
    play_out(game := Game.objects.get(kind="daily"), moves=30)
    assert f"Me: {game.moves.turns().filter(seat=0).count()} " in text_of(browser(ana).get(table))


def test_a_retry_says_its_minutes_and_opens_with_the_advice(ana, ben):
    game, me = start_game(ana, ben, first_round=3), browser(ana)
    play_out(game, level="easy")
    assert re.search(
        r"Try it again About \d+ min", text_of(me.get(f"{game.get_absolute_url()}review/coach/"))
    )
    step = analysis_of(game)["advice"][0][0]["step"]
    page = me.post(f"{game.get_absolute_url()}retry/", {"move": step, "seat": 0}, follow=True)
    assert re.search(r'class="note advice info">\s*(Instead of|When you play)', page.text)
