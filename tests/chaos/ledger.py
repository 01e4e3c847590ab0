"""Run against a site's database, it prints what is stored of every game, as JSON."""

import json

from django.db import connection, transaction

from games.engine import IllegalMove, replay
from games.models import Career, Game, Tournament
from games.play import storage
from games.tournaments.state import load_tournament


@transaction.atomic
def print_ledger():
    """It reads one snapshot, since after a stall the games are still moving."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
    print(json.dumps({game.get_absolute_url(): _entry(game) for game in Game.objects.all()}))


def print_events():
    print(json.dumps({event.get_absolute_url(): _event(event) for event in Tournament.objects.all()}))


def _event(event):
    heats = {}
    for game in Game.objects.filter(lobby__tournament=event):
        heats.setdefault(game.lobby.heat, {})[game.get_absolute_url()] = [
            s.entry_id for s in game.seats.all()
        ]
    points = {one.entry.pk: one.points for one in load_tournament(event).standings}
    return {"status": event.status, "heats": heats, "points": points}


def _entry(game):
    record = storage.record_of(game)
    try:
        state = replay(record)
        replays = bool(game.snapshot) and state == storage.load(game.pk).state
    except IllegalMove:
        state, replays = record.start(), False
    return {
        "status": game.status,
        "move_count": game.move_count,
        "rows": list(game.moves.order_by("sequence").values_list("sequence", "by", "at")),
        "record": record.as_json(),
        "replays": replays,
        "scores": [(round_, len(hand)) for round_, hand in zip(state.rounds, state.hands, strict=True)],
        "seats": [_seat(seat) for seat in game.seats.all()],
    }


def _seat(seat):
    career = Career.objects.filter(user=seat.user_id).first() or Career()
    results = {
        "place": seat.place,
        "rating": seat.rating,
        "rating change": seat.rating_change,
        "career games": career.games,
        "career wins": career.wins,
        "career rated games": career.rated_games,
        "career rating": career.rating,
    }
    return {
        "is_person": bool(seat.user_id),
        "stand_in": seat.stand_in,
        "points": seat.points,
        "results": results,
    }
