import re
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.db.models import F
from openskill.models import PlackettLuce

from accounts.models import User
from games.lobbies import membership
from games.models import Career, Game, Move, Seat
from games.moderation import actions
from games.people import holdings
from games.play import commit
from tests.support.cast import after, arrange_table, browser, open_lobby, refused, send, start_game, text_of


def win(game, hands=("7C 7H", "6C", "KC 6H"), rounds=(1, 2, 3), turn=0):
    """By default the seats finish in their order. Returns each one's change of rating."""
    arrange_table(game, hands, rounds=rounds, turn=turn)
    assert send(game, turn, "play", hands[turn]).status == "won"
    return [seat.rating_change for seat in game.seats.all()]


def changes_for(*ranks):
    """What openskill gives newcomers who finish in these places."""
    model = PlackettLuce()
    rated = model.rate([[model.rating()] for _ in ranks], ranks=list(ranks))
    return [round(40 * (player.mu - 25)) for [player] in rated]


def test_ratings_follow_the_final_places(ana, ben, cleo):
    changes = win(start_game(ana, ben, cleo), rounds=(1, 3, 2))
    assert changes == changes_for(1, 3, 2)
    assert changes[0] > changes[2] > changes[1]
    careers = Career.objects.order_by("pk")
    assert [(c.games, c.wins, c.rated_games) for c in careers] == [(1, 1, 1), (1, 0, 1), (1, 0, 1)]
    assert [career.rating for career in careers] == [1500 + change for change in changes]


def test_a_shared_place_moves_both_alike(ana, ben, cleo):
    _, second, also_second = win(start_game(ana, ben, cleo), ("7C 7H", "6C", "KC"), (1, 2, 2))
    assert second == also_second < 0


@pytest.mark.parametrize(
    ("options", "rated"),
    [
        ({}, True),
        ({"first_round": 5, "match_rank": True, "wild_after_request": True}, True),
        ({"first_round": 3}, False),
        ({"first_round": 7}, False),
        ({"match_rank": True}, False),
        ({"catch_penalty": 3}, False),
        ({"public": False}, False),
    ],
)
def test_which_games_are_rated_and_the_lobby_says_so(ana, ben, options, rated):
    page = text_of(browser().get(open_lobby(ana, ben, **options).get_absolute_url()))
    said = ["This game will be rated." if rated else "This game is not rated."] * options.get("public", True)
    assert re.findall(r"This game [\w ]+ rated\.", page) == said
    changes = win(start_game(ana, ben, **options))
    assert changes == ([*changes_for(1, 2), None] if rated else [None] * 3)
    assert Game.objects.get().rated == rated


def test_bots_and_guests_are_dropped_from_the_ranking(ana, ben, guest):
    game = start_game(guest, ana, ben, bots=["normal"])
    assert win(game, ("7C 7H", "6C", "KC", "9S"), (1, 4, 3, 2)) == [None, *changes_for(2, 1), None]


def test_it_takes_two_who_were_signed_up_at_the_deal(ana, guest):
    assert "Not rated until" in text_of(browser().get(open_lobby(ana, guest).get_absolute_url()))
    game = start_game(ana, guest)
    User.objects.update(is_guest=False)
    assert win(game) == [None] * 3


def test_a_game_without_a_winner_is_not_rated(ana, ben, moderator):
    actions.end_game(moderator, start_game(ana, ben), "Testing")
    assert not Game.objects.get().rated
    assert not Seat.objects.exclude(rating=None).exists()


def test_a_seat_played_by_a_bot_at_the_end_places_last(ana, ben, cleo):
    game = start_game(ana, ben, cleo)
    send(game, 1, "leave")
    assert win(game) == changes_for(1, 3, 2)


@pytest.mark.parametrize(("own_turns", "ranks"), [(5, (1, 2, 3)), (4, (3, 1, 2))])
def test_so_does_one_played_automatically_for_over_a_quarter_of_its_turns(ana, ben, cleo, own_turns, ranks):
    game = start_game(ana, ben, cleo)
    turns = [("draw", "timeout"), ("pass", "timeout"), ("play", "stand_in"), ("announce", "player")]
    turns += [("play", "player")] * own_turns  # and the winning play makes one more
    Move.objects.bulk_create(
        Move(game=game, sequence=n, seat=0, verb=verb, by=by, at=0) for n, (verb, by) in enumerate(turns)
    )
    Game.objects.update(move_count=len(turns))
    assert win(game) == changes_for(*ranks)


def test_each_leaver_loses_what_an_honest_last_place_would(ana, ben, cleo, stranger):
    game = start_game(ana, ben, cleo, stranger)
    for seat in (1, 2, 3):
        send(game, seat, "leave")
    first, *_, last = changes_for(1, 2, 3, 4)
    assert win(game, ("7C 7H", "6C", "KC", "9S"), (1, 2, 2, 3)) == [first, last, last, last]


def test_a_stand_ins_win_is_explained_and_is_not_the_leavers(ana, ben):
    game = start_game(ana, ben)
    arrange_table(game, ("7C 7H", "6C", "KC 6H"), rounds=(1, 2, 3))
    for seat in (0, 1):
        send(game, seat, "leave")
    assert after(game, 10).state.winner == 0
    assert [seat.rating_change for seat in game.seats.all()] == [changes_for(1, 2)[1]] * 2 + [None]
    assert list(Career.objects.values_list("games", "wins")) == [(1, 0), (1, 0)]
    assert "A bot won in Ana’s place" in text_of(browser(ana).get(game.get_absolute_url()))
    outcome = text_of(browser(ana).get(f"{game.get_absolute_url()}outcome/"))
    assert "Ana left before the end, and so is rated as last." in outcome

    Career.objects.filter(user=ana).update(wins=3)  # as the last release would have it, with two other wins
    import_module("games.migrations.0009_wins_by_stand_ins").take_back_wins(apps, connection.schema_editor())
    assert list(Career.objects.order_by("pk").values_list("wins", flat=True)) == [2, 0]


def promises(lobby, reader=None):
    """What the front page and the lobby's own page say of its rating."""
    listed = re.search(r"Rated|Not rated yet", text_of(browser().get("/play/")))
    page = text_of(browser(reader).get(lobby.get_absolute_url()))
    return listed and listed[0], re.search(r"will be rated|not for you|Not rated until|Not rated:", page)[0]


def test_the_list_the_lobby_and_the_result_agree(ana, ben, cleo):
    running = [start_game(ana, ben) for _ in range(3)]
    lobby = open_lobby(ana, size=4)
    assert promises(lobby) == ("Not rated yet", "Not rated until")
    membership.join(lobby.pk, ben)
    assert promises(lobby) == (None, "Not rated:")
    membership.join(lobby.pk, cleo)
    assert promises(lobby, ana) == ("Rated", "will be rated")
    # The games that were promised as rated are, although one dealt later ends first.
    assert None not in win(start_game(ana, ben, cleo))
    assert all(win(game)[0] is not None for game in running)


def test_someone_who_has_met_everyone_too_often_is_told(ana, ben, cleo):
    for rival in [ben, cleo] * 3:
        start_game(ana, rival)
    lobby = open_lobby(ana, ben, cleo)
    assert [promises(lobby, reader)[1] for reader in (ana, ben)] == ["not for you", "will be rated"]
    assert [change is None for change in win(start_game(ana, ben, cleo))] == [True, False, False]


def test_deleting_an_account_does_not_unrate_the_game(ana, ben):
    game = start_game(ana, ben)
    holdings.delete(ben)
    assert win(game) == [changes_for(1, 2)[0], None, None]


def test_a_pair_counts_three_times_a_day(ana, ben, cleo):
    assert [win(start_game(ana, ben))[0] is not None for _ in range(4)] == [True, True, True, False]
    # Against Cléo alone, whom he beats, Ben gains although he lost to Ana again.
    first, second, third = win(start_game(ana, ben, cleo))
    assert second > first > 0 > third
    Game.objects.update(ended_at=F("ended_at") - timedelta(days=1))
    assert win(start_game(ana, ben))[0] is not None


def test_a_game_is_rated_exactly_once(ana, ben, monkeypatch):
    def crash(*args, **kwargs):
        raise RuntimeError

    game = start_game(ana, ben)
    with monkeypatch.context() as patch:
        patch.setattr(Game, "save", crash)  # after the careers are written
        with pytest.raises(RuntimeError):
            win(game)
    assert (Game.objects.get().status, Career.objects.count()) == ("playing", 0)
    win(game)
    with refused("game_over"):
        send(game, 0, "play", "7C 7H")
    commit.change(game.pk, lambda table, _now: table._replace(shared=True))
    assert list(Career.objects.values_list("games", "rated_games")) == [(1, 1), (1, 1)]


def test_the_profile(ana, ben):
    change = win(public := start_game(ana, ben))[0]
    win(private := start_game(ben, ana, public=False))
    profile = browser().get("/players/ana/")
    assert f"Games 2 Wins 1 Rating Provisional {1500 + change}" in text_of(profile)
    assert f"The rating went from 1500 to {1500 + change}." in profile.text
    assert public.lobby.slug in profile.text
    assert private.lobby.slug not in profile.text
    assert private.lobby.slug in browser(ana).get("/players/Ana/").text


def test_the_leaderboard_marks_the_provisional_and_leaves_out_the_banned(ana, ben, cleo, guest, moderator):
    for user, mu, games in [(ana, 26, 9), (ben, 27, 10), (cleo, 30, 20), (guest, 25, 0)]:
        Career.objects.create(user=user, mu=mu, rated_games=games)
    actions.ban(moderator, cleo, "Cheating", timedelta(days=1))
    assert "Rated games 1 Ben 1580 10 2 Ana 1540 Provisional 9 A game" in text_of(
        browser().get("/leaderboard/")
    )
