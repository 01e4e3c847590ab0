import json

from games.engine import read_record, replay
from games.engine.proof import flaw
from games.models import Lobby
from games.play import storage
from games.play.opening import Entrant, KnownDeal, open_game
from tests.support.cast import browser, play_out, start_game, table_of


def entrants(*people):
    return [*map(Entrant, people), Entrant(bot="normal", bot_name="Castor")]


def test_a_game_needs_no_host_and_no_members(ana, ben):
    game = open_game(entrants(ana, ben), Lobby(turn_seconds=30))
    assert (game.lobby.host, game.lobby.status, game.rated) == (None, "started", True)
    assert flaw(storage.record_of(game).proof, game.seed, 3) is None
    assert 'id="hand"' in browser(ana).get(game.get_absolute_url()).text
    game.refresh_from_db()
    assert game.due_at


def test_a_game_can_start_from_a_known_seed_and_moves(ana, ben, cleo):
    earlier = start_game(ana, ben, first_round=3, match_rank=True)
    position = play_out(earlier, moves=6)
    start = KnownDeal(earlier.seed, tuple(storage.logged_moves(earlier.pk, position.move_count)))

    game = open_game(entrants(cleo, ana), Lobby(turn_seconds=30, rules=earlier.rules), start)

    assert table_of(game).state == position.state
    assert [player.name for player in table_of(game).players] == ["Cléo", "Ana", "Castor"]
    assert not game.rated
    ended = play_out(game)
    client, address = browser(cleo), game.get_absolute_url()
    record = client.get(f"{address}record.json").content
    assert "deal_proof" not in json.loads(record)
    assert replay(read_record(record)) == ended.state
    assert "secret" not in client.get(f"{address}outcome/").text
