from games.bots import match
from games.bots.match import play_match
from games.engine import HouseRules, replay

SHORT = HouseRules(first_round=4)


def test_a_seed_decides_the_whole_game():
    levels = ["easy", "normal", "expert"]
    record = play_match(levels, "a", SHORT)
    assert record.players == tuple(levels)
    assert record == play_match(levels, "a", SHORT)
    assert record.moves != play_match(levels, "b", SHORT).moves


def test_only_easy_bots_forget_to_announce_and_only_the_others_catch():
    levels = ["easy", "easy", "normal", "easy", "expert"]
    moves = [move for seed in "abcdef" for move in play_match(levels, seed, SHORT).moves]
    catches = [move for move in moves if move.do == "catch"]
    assert {levels[move.seat] for move in catches} == {"normal", "expert"}
    assert {levels[move.target] for move in catches} == {"easy"}
    assert any(move.announce and levels[move.seat] == "easy" for move in moves)


def test_a_game_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(match, "MAX_MOVES", 10)
    record = play_match(["normal"] * 3, "a", HouseRules())
    assert len(record.moves) == 10
    assert replay(record).winner is None
