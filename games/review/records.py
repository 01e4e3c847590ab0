"""A finished game's record, with all that the site adds to it."""

from typing import Any

from games.models import Game
from games.play import storage

from .authorship import Authorship


def marked_record(game: Game) -> dict[str, Any]:
    """Moves that their seat's player did not make are marked with ``by``. It holds the seed."""
    log = storage.logged_moves(game.pk, game.move_count)
    authorship = Authorship(log, storage.players_in(list(game.seats.select_related("user")), None))
    data = storage.record_of(game).as_json() | {"ended": str(game.status)}
    for move, logged in zip(data["moves"], log, strict=True):
        if not authorship.is_own(logged):
            move["by"] = logged.by.value
    if authorship.latecomers:
        data["latecomers"] = [
            {"seat": one.seat, "after_move": one.after_move} for one in authorship.latecomers
        ]
    return data
