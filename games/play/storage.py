"""Reads and writes tables. The site's only hand-written SQL for play is here."""

import threading
from collections import OrderedDict
from typing import Any, cast

from django.db import connection

from games.engine import Action, Record
from games.engine.actions import Verb
from games.engine.proof import Proof, digest
from games.engine.record import steps
from games.models import Game, Move, Seat
from games.models.game import names_of
from games.narration.events import shown_name

from . import snapshot
from .snapshot import Snapshot
from .table import FEED_LENGTH, FeedEntry, LoggedMove, Player, Table
from .turns import exposed_since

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
    """The table as the database has it now."""
    game = Game.objects.select_related("lobby").get(pk=game_id)
    stored = snapshot.load(game.snapshot, game.house_rules, game.seed) or _rebuild(game)
    return Table(
        id=game.pk,
        public=game.lobby.public,
        shared=game.shared,
        turn_seconds=game.lobby.turn_seconds,
        players=players_of(game.pk, game.lobby.host_id),
        status=Game.Status(game.status),
        pace=Game.Pace(game.pace),
        revision=game.revision,
        move_count=game.move_count,
        **stored._asdict(),
    )


def players_of(game_id: int, host_id: int | None) -> tuple[Player, ...]:
    seats = list(Seat.objects.filter(game_id=game_id).select_related("user"))
    return tuple(
        Player(
            user_id=seat.user_id,
            name=name,
            bot=seat.bot,
            guest=bool(seat.user and seat.user.is_guest),
            stand_in=seat.stand_in,
            timeouts=seat.timeouts,
            wants_to_end=seat.wants_to_end,
            host=host_id is not None and seat.user_id == host_id,
            away_since=seat.away_since,
            avatar=seat.user.avatar if seat.user else "",
            colour=seat.user.colour if seat.user else "",
        )
        for seat, name in zip(seats, names_of(seats), strict=True)
    )


def _rebuild(game: Game) -> Snapshot:
    """Play the log again, for a game whose snapshot cannot be read.

    The feed's events get revision 0, so a page that opens now lists them, and one that was already open does
    not tell them twice.
    """
    record = record_of(game)
    state, feed = record.start(), []
    for step in steps(record):
        state = step.state
        feed += [FeedEntry(0, event) for event in step.events]
    last_move = game.moves.order_by("sequence").last()
    since = last_move.at if last_move else game.started_at.timestamp()
    return Snapshot(
        state=state,
        token=game.revision,
        since=since,
        exposed=exposed_since(state, (0,) * len(state.hands), since),
        feed=tuple(feed[-FEED_LENGTH:]),
        nudged_at=0,
    )


def save(before: Table, after: Table, due_at: float | None, now: float) -> bool:
    """Write ``after`` unless the game has moved on from ``before``. Call it inside a transaction."""
    with connection.cursor() as cursor:
        columns: list[Any] = [
            after.revision,
            after.status.value,
            after.pace.value,
            after.move_count,
            due_at,
            snapshot.dump(after),
        ]
        cursor.execute(_UPDATE_GAME, [*columns, before.id, before.revision])
        if not cursor.rowcount:
            return False
        for sequence, (move, by) in enumerate(after.unsaved, before.move_count):
            details: list[Any] = [" ".join(move.cards), move.suit or "", move.announce, move.target]
            cursor.execute(_INSERT_MOVE, [after.id, sequence, move.seat, move.do, *details, by.value, now])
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
                    away_since=new.away_since,
                )
    if after.shared != before.shared:
        Game.objects.filter(pk=after.id).update(shared=after.shared)
    return True


def logged_moves(game_id: int, count: int) -> list[LoggedMove]:
    """A game's first ``count`` moves, in order."""
    rows = Move.objects.filter(game_id=game_id, sequence__lt=count).order_by("sequence")
    return [
        LoggedMove(
            Action(seat, cast(Verb, verb), tuple(cards.split()), suit or None, announce, target), Move.By(by)
        )
        for seat, verb, cards, suit, announce, target, by in rows.values_list(
            "seat", "verb", "cards", "suit", "announce", "target", "by"
        )
    ]


def record_of(game: Game) -> Record:
    """Holds the seed: see ``access.require_secrets_revealed`` before showing it."""
    seats = list(game.seats.select_related("user"))
    return Record(
        players=tuple(map(shown_name, names_of(seats))),
        seed=game.seed,
        rules=game.house_rules,
        moves=tuple(move.action for move in logged_moves(game.pk, game.move_count)),
        proof=proof_of(game, seats),
    )


def proof_of(game: Game, seats: list[Seat]) -> Proof | None:
    """The proof of the deal. A game that was opened on a known seed has none."""
    contributions, secret = tuple(seat.contribution for seat in seats), game.lobby.secret
    return Proof(digest(secret), secret, contributions) if all(contributions) else None
