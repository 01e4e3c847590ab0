"""Reads and writes tables. The site's only hand-written SQL for play is here."""

import threading
from collections import OrderedDict
from typing import Any

from django.db import connection

from games.engine import Record, replay
from games.engine.proof import Proof, digest
from games.models import Game, Seat
from games.models.move import logged_actions

from . import snapshot
from .table import Player, Table

CACHED_TABLES = 2000

# Every move runs these two, where the ORM would cost more than the rest of the move together.
_UPDATE_GAME = (
    "UPDATE games_game SET revision = %s, status = %s, pace = %s, move_count = %s, due_at = %s, snapshot = %s"
    " WHERE lobby_id = %s AND revision = %s"
)
_INSERT_MOVE = (
    'INSERT INTO games_move (game_id, sequence, seat, verb, cards, suit, announce, target, "by", at)'
    " VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s)"
)

_cache: OrderedDict[int, Table] = OrderedDict()
_cache_lock = threading.Lock()


def cached(game_id: int) -> Table | None:
    """The newest table that this process has seen. Another process may have moved on."""
    return _cache.get(game_id)


def remember(table: Table) -> None:
    with _cache_lock:
        known = _cache.pop(table.id, table)
        if not table.is_over:
            _cache[table.id] = known if known.revision > table.revision else table
        if len(_cache) > CACHED_TABLES:
            _cache.popitem(last=False)


def is_current(table: Table) -> bool:
    return Game.objects.filter(pk=table.id, revision=table.revision).exists()


def load(game_id: int) -> Table:
    game = Game.objects.select_related("lobby").get(pk=game_id)
    players = tuple(
        Player(
            seat.user_id,
            seat.name,
            seat.bot,
            bool(seat.user and seat.user.is_guest),
            seat.stand_in,
            seat.timeouts,
            seat.wants_to_end,
        )
        for seat in game.seats.select_related("user")
    )
    rest = snapshot.load_snapshot(game.snapshot, game.house_rules, game.seed)
    if rest is None:
        state, last_move = replay(record_of(game)), game.moves.order_by("sequence").last()
        since = last_move.at if last_move else game.started_at.timestamp()
        exposed = tuple(
            since if len(hand) == 1 and not announced else 0
            for hand, announced in zip(state.hands, state.announced, strict=True)
        )
        rest = {"state": state, "token": game.revision, "since": since, "exposed": exposed}
    return Table(
        id=game.pk,
        public=game.lobby.public,
        shared=game.shared,
        turn_seconds=game.lobby.turn_seconds,
        players=players,
        status=game.status,
        pace=game.pace,
        revision=game.revision,
        move_count=game.move_count,
        **rest,
    )


def save(before: Table, after: Table, due_at: float | None, now: float) -> bool:
    """Write ``after`` unless the game has moved on from ``before``. Call it inside a transaction."""
    with connection.cursor() as cursor:
        columns: list[Any] = [
            after.revision,
            after.status,
            after.pace,
            after.move_count,
            due_at,
            snapshot.dump_snapshot(after),
        ]
        cursor.execute(_UPDATE_GAME, [*columns, before.id, before.revision])
        if not cursor.rowcount:
            return False
        for sequence, (move, by) in enumerate(after.unsaved, before.move_count):
            details: list[Any] = [" ".join(move.cards), move.suit or "", move.announce, move.target]
            cursor.execute(_INSERT_MOVE, [after.id, sequence, move.seat, move.do, *details, by, now])
    if after.players is not before.players:
        for index, (old, new) in enumerate(zip(before.players, after.players, strict=True)):
            if new != old:
                Seat.objects.filter(game_id=after.id, index=index).update(
                    user=new.user_id,
                    bot=new.bot,
                    bot_name=new.name if new.bot else "",
                    stand_in=new.stand_in,
                    timeouts=new.timeouts,
                    wants_to_end=new.wants_to_end,
                )
    if after.shared != before.shared:
        Game.objects.filter(pk=after.id).update(shared=after.shared)
    return True


def record_of(game: Game) -> Record:
    """Holds the seed: see ``access.require_secrets_revealed`` before showing it."""
    seats = list(game.seats.select_related("user"))
    proof = Proof(digest(game.lobby.secret), game.lobby.secret, tuple(seat.contribution for seat in seats))
    return Record(
        players=tuple(map(str, seats)),
        seed=game.seed,
        rules=game.house_rules,
        moves=tuple(action for action, _by in logged_actions(game.pk, game.move_count)),
        proof=proof,
    )
