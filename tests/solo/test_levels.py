import pytest

from games.lobbies.bot_games import play_bots
from games.models import Game
from games.solo.levels import record_against_bots
from tests.support.cast import arrange_table, browser, send, start_game, table_of, text_of


def win(user, game):
    table = table_of(game)
    seat, seats = table.seat_of(user.pk), len(table.players)
    arrange_table(
        game,
        ["7C 7H" if other == seat else "KS QS" for other in range(seats)],
        rounds=(1,) * seats,
        turn=seat,
    )
    send(game, seat, "play", "7C 7H")
    return game


def give_up(user, game):
    send(game, table_of(game).seat_of(user.pk), "end")
    return game


@pytest.mark.parametrize(
    ("levels", "ending", "offered"),
    [
        (["easy"] * 3, win, "Normal"),
        (["normal"] * 3, win, "Expert"),
        (["expert"] * 3, win, None),
        (["easy", "normal"], win, None),
        (["easy"] * 3, give_up, None),
    ],
)
def test_a_win_offers_the_next_level(ana, levels, ending, offered):
    page = text_of(browser(ana).get(ending(ana, play_bots(ana, levels)).get_absolute_url()))
    assert f"Next level: {offered}" in page if offered else "Next level" not in page


def test_the_next_level_keeps_the_rules(ana):
    old = win(ana, play_bots(ana, ["easy"] * 3, rules={"first_round": 3}))
    browser(ana).post(f"{old.get_absolute_url()}rematch/", {"level": "normal"})
    new = Game.objects.exclude(pk=old.pk).get()
    assert (sorted(seat.bot for seat in new.seats.all()), new.rules) == (["", *["normal"] * 3], old.rules)


def test_my_profile_counts_my_games_alone_against_each_level(ana, ben):
    for ending, levels in [
        (win, ["easy"] * 3),
        (give_up, ["easy"] * 2),
        (win, ["expert"] * 3),
        (win, ["easy", "normal"]),
    ]:
        ending(ana, play_bots(ana, levels))
    win(ana, start_game(ana, ben, bots=["easy"]))
    play_bots(ana, ["normal"] * 3)
    assert record_against_bots(ana) == [("easy", 2, 1), ("normal", 0, 0), ("expert", 1, 1)]
    assert "Easy 1 of 2 Normal 0 of 0 Expert 1 of 1" in text_of(browser(ana).get("/players/Ana/"))
    assert "against the bots" not in browser(ben).get("/players/Ana/").text
