"""Run against a site's database, it prints what is stored of every game, as JSON."""

import json

from games.engine import IllegalMove, replay
from games.models import Career, Game, Seat
from games.play import storage


def print_ledger():
    games = {game.get_absolute_url(): _entry(game) for game in Game.objects.all()}
    miscounted = [
        career.user_id
        for career in Career.objects.all()
        if (career.games, career.rated_games) != _seats_finished_and_rated(career.user_id)
    ]
    print(json.dumps({"games": games, "miscounted_careers": miscounted}))


def _entry(game):
    record = storage.record_of(game)
    try:
        replays = bool(game.snapshot) and replay(record) == storage.load(game.pk).state
    except IllegalMove:
        replays = False
    return {
        "status": game.status,
        "move_count": game.move_count,
        "rows": list(game.moves.order_by("sequence").values_list("sequence", "by", "at")),
        "record": record.as_json(),
        "replays": replays,
    }


def _seats_finished_and_rated(user_id):
    seats = Seat.objects.filter(user=user_id)
    return seats.exclude(place=None).count(), seats.exclude(rating=None).count()
