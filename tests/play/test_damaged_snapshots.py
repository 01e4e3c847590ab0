import json

from games.models import Game
from games.play import snapshot, storage
from tests.support.cast import play_out, start_game


def with_one_wrong_type(value):
    """Each copy of a JSON value in which one part, at any depth, has been given another type."""
    yield "0" if type(value) in (int, float, bool, list) else 0.5
    if type(value) is int:
        yield True
    if type(value) is dict:
        for name, part in value.items():
            yield from (value | {name: wrong} for wrong in with_one_wrong_type(part))
    if type(value) is list:
        for index, part in enumerate(value):
            yield from ([*value[:index], wrong, *value[index + 1 :]] for wrong in with_one_wrong_type(part))


def test_a_snapshot_with_a_wrong_type_anywhere_is_rebuilt_from_the_log(ana, ben):
    game = start_game(ana, ben)
    play_out(game, moves=30)
    table = storage.load(game.pk)
    stored = json.loads(snapshot.dump(table))
    assert snapshot.load(json.dumps(stored))
    assert [wrong for wrong in with_one_wrong_type(stored) if snapshot.load(json.dumps(wrong))] == []

    stored[1][0][table.state._fields.index("turn")] = "0"
    Game.objects.update(snapshot=json.dumps(stored))
    assert storage.load(game.pk).state == table.state
