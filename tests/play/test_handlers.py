import time

import pytest
from django.utils import translation

from games.engine import replay
from games.engine.state import MAX_MOVES
from games.models import Game
from games.play import storage
from games.play.commands import Command
from tests.support.cast import after, arrange_table, play_out, refused, send, start_game, submit, table_of

pytestmark = pytest.mark.usefixtures("wait")
HANDS = ["7C 7H 5D", "6C 9H KS", "KC 6H 6S"]


@pytest.fixture
def game(ana, ben, cleo):
    game = start_game(ana, ben, cleo)
    arrange_table(game, HANDS)
    return game


def log_of(game):
    return list(game.moves.order_by("sequence").values_list("seat", "verb", "by"))


def test_a_whole_game_replays_from_its_log(ana, ben):
    game = start_game(ana, ben, first_round=3, match_rank=True)
    table = play_out(game)
    assert (game.status, game.due_at) == ("won", None)
    assert replay(storage.record_of(game)) == table.state
    assert game.seats.get(place=1).index == table.state.winner


def test_a_double_click_plays_once(game, ana):
    command = Command("play", table_of(game).token, ("7C", "7H"), announce=True)
    assert submit(game.pk, ana.pk, command).state.announced[0]
    assert submit(game.pk, ana.pk, command) is None
    assert list(game.moves.values_list("cards", "announce")) == [("7C 7H", True)]


def test_a_click_that_was_stuck_on_the_way_is_dropped(game):
    assert send(game, 0, "draw", sent=time.time() - 11) is None
    assert send(game, 0, "draw", sent=time.time() - 2)


def test_nobody_moves_for_another_seat(game, stranger):
    with refused("not_your_turn"):
        send(game, 1, "play", "7C")
    for user_id in (stranger.pk, None):
        with refused("not_seated"):
            submit(game.pk, user_id, Command("draw", table_of(game).token))
    assert log_of(game) == []


@pytest.mark.parametrize(
    ("cards", "code", "sentence"),
    [
        ("7H", "wrong_suit", "Follow suit: play a club or your wild card, or draw."),
        ("9C", "not_in_hand", "That card is not in your hand."),
        (
            "5D",
            "rank_not_enough",
            "The same rank is not enough: play a club or your wild card, or draw. The ",
        ),
    ],
)
def test_a_refusal_is_a_sentence(game, cards, code, sentence):
    with translation.override("fr"), refused(code) as caught:  # it is worded when it is read
        send(game, 0, "play", cards)
    said = str(caught.value.message)
    assert said.startswith(sentence)
    assert said.endswith("” would allow it.") == (code == "rank_not_enough")


def test_a_refusal_offers_exactly_what_is_allowed(game):
    def refusal(seat, card):
        with refused("suit_requested") as caught:
            send(game, seat, "play", card)
        return str(caught.value.message)

    arrange_table(game, ["8C 7C 5D", "6C 9S KS", "KC 8S 6S"])
    send(game, 0, "play", "8C", suit="H")
    assert refusal(1, "6C") == "Hearts were requested: play a heart or draw."
    send(game, 1, "draw")
    assert refusal(2, "KC") == "Hearts were requested: play a heart or your wild card, or draw."
    send(game, 2, "draw")
    assert refusal(2, "KC") == "Hearts were requested: play a heart or your wild card, or pass."


def test_a_repeated_call_changes_nothing(game):
    send(game, 0, "play", "7C 7H", announce=True)
    assert send(game, 0, "announce") is None


@pytest.mark.parametrize(("hand", "verbs"), [("7H 9S", ["draw", "pass"]), ("7C 9S", ["draw"])])
def test_a_draw_passes_when_nothing_fits(game, hand, verbs):
    arrange_table(game, [hand, *HANDS[1:]])
    send(game, 0, "draw")
    assert log_of(game) == [(0, verb, "player") for verb in verbs]


def test_a_catch_waits_three_seconds_and_leaves_the_turn_alone(game, wait):
    before = send(game, 0, "play", "7C 7H")
    wait(2.9)
    with refused("grace"):
        send(game, 2, "catch", target=0)
    with refused("no_such_seat"):
        send(game, 2, "catch", target=3)
    wait(0.2)
    caught = send(game, 2, "catch", target=0, token=None)
    assert len(caught.state.hands[0]) == 3
    assert (caught.token, caught.deadline) == (before.token, before.deadline)


def test_announcing_in_time_saves_the_player(game, wait):
    before = send(game, 0, "play", "7C 7H")
    wait(5)
    announced = send(game, 0, "announce", token=None)
    assert (announced.token, announced.deadline) == (before.token, before.deadline)
    with refused("nothing_to_catch"):
        send(game, 1, "catch", target=0)


def test_a_call_pressed_ahead_of_a_lone_card_is_made_before_the_card_is_played(game):
    arrange_table(game, ["7C", *HANDS[1:]])
    with refused("announce_first"):
        send(game, 0, "play", "7C")
    send(game, 0, "play", "7C", announce=True)
    assert log_of(game) == [(0, "announce", "player"), (0, "play", "player")]


def test_a_bot_pauses_before_it_moves(ana):
    game = start_game(ana)
    arrange_table(game, HANDS, turn=1)
    assert after(game, 0.6) is None
    after(game, 0.8)
    assert log_of(game) == [(1, "play", "bot")]


@pytest.mark.parametrize(("level", "at", "verb"), [("normal", 3.75, "catch"), ("easy", 5, "draw")])
def test_bots_leave_time_for_a_catch(ana, level, at, verb):
    game = start_game(ana, bots=[level, level])
    arrange_table(game, ["7C 7H 5D", "6C 9D KS", "KC 6H 6S"])
    send(game, 0, "pace", pace=Game.Pace("instant"))
    send(game, 0, "play", "7C 7H")
    assert after(game, at - 0.1) is None
    after(game, at)
    assert log_of(game)[1] == (1, verb, "bot")


def test_a_stand_in_never_catches(game):
    send(game, 2, "leave")
    send(game, 0, "play", "7C 7H")
    assert after(game, 29) is None


def test_the_host_of_a_private_table_sets_the_pace(ana, ben):
    game = start_game(ana, ben, public=False)
    arrange_table(game, HANDS, turn=2)
    with refused("not_alone"):
        send(game, 1, "pace", pace=Game.Pace.FAST)
    send(game, 0, "pace", pace=Game.Pace.SLOW)
    assert after(game, 1.4) is None
    assert after(game, 1.5)


def test_nobody_sets_the_pace_for_others_at_a_public_table(game):
    with refused("not_alone"):
        send(game, 0, "pace", pace=Game.Pace("fast"))


def test_a_game_is_closed_at_the_move_limit(game):
    assert MAX_MOVES == 20_000
    arrange_table(game, ["7H 9S", *HANDS[1:]])
    Game.objects.update(move_count=19_999)
    table = send(game, 0, "draw")
    assert (table.status, table.move_count) == ("unfinished", 20_000)
    with refused("game_over"):
        send(game, 0, "pass")


@pytest.mark.parametrize("snapshot", ["", "{", "7", "[1,[],0,0,[],[],0]", '{"version": 2, "state": 7}'])
def test_a_game_goes_on_from_its_log_when_its_snapshot_is_unusable(ana, ben, cleo, snapshot):
    game = start_game(ana, ben, cleo)
    before = play_out(game, moves=10)
    Game.objects.update(snapshot=snapshot)
    assert table_of(game).state == before.state
    assert play_out(game, moves=15).state == replay(storage.record_of(game))


def test_a_bot_still_moves_when_the_snapshot_is_unusable(ana, wait):
    game = start_game(ana)
    before = send(game, 0, "leave")
    Game.objects.update(snapshot="")
    for _tick in range(2):
        wait(1)
        after(game)
    assert table_of(game).move_count > before.move_count
