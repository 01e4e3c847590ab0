"""Reads and writes tables. The site's only hand-written SQL for play is here."""

import threading
from collections import OrderedDict, deque
from functools import cache
from itertools import chain
from typing import Any

from django.db import connection

from games.engine import Event, Record, State
from games.engine.proof import Proof, digest
from games.engine.record import steps
from games.models import Game, Move, Seat
from games.models.game import names_of
from games.narration.events import shown_name
from games.results.worth import Worth

from . import snapshot
from .snapshot import Snapshot
from .table import FEED_LENGTH, FeedEntry, LoggedMove, Player, Table
from .turns import uncalled_last_cards

CACHED_TABLES = 2000

# PostgreSQL skips a locked game instead of waiting, after which the times in the new table would be stale.
_THIS_GAME = (
    "(SELECT lobby_id FROM games_game WHERE lobby_id = %s FOR NO KEY UPDATE SKIP LOCKED)"
    if connection.vendor == "postgresql"
    else "%s"
)
# Every move runs these, where the ORM would cost more than the rest of the move together.
_UPDATE_GAME = (
    "UPDATE games_game SET revision = %s, status = %s, pace = %s, move_count = %s, due_at = %s, snapshot = %s"
    f" WHERE lobby_id = {_THIS_GAME} AND revision = %s"
)
_INTO_LOG = 'INSERT INTO games_move (game_id, sequence, seat, verb, cards, suit, announce, target, "by", at)'
_INSERT_MOVE = f"{_INTO_LOG} VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s)"
_COPY_LOG = (
    f"{_INTO_LOG} SELECT %s, sequence, seat, verb, cards, suit, announce, target, %s, %s"
    " FROM games_move WHERE game_id = %s AND sequence < %s"
)
MOST_MOVES_IN_ONE_STATEMENT = 3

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


def forget(game_id: int) -> None:
    with _cache_lock:
        _cache.pop(game_id, None)


def is_current(table: Table) -> bool:
    return Game.objects.filter(pk=table.id, revision=table.revision).exists()


def load(game_id: int) -> Table:
    """The table as the database has it now."""
    game = Game.objects.select_related("lobby").get(pk=game_id)
    stored = snapshot.load(game.snapshot) or _rebuild(game)
    seats = list(Seat.objects.filter(game_id=game_id).select_related("user"))
    return Table(
        id=game.pk,
        kind=Game.Kind(game.kind),
        public=game.lobby.public,
        in_group=game.lobby.group_id is not None,
        shared=game.shared,
        turn_seconds=game.lobby.turn_seconds,
        players=players_in(seats, game.lobby.host_id),
        worths=tuple(Worth(one.points, one.won, one.unscored) for one in seats if game.is_over),
        status=Game.Status(game.status),
        pace=Game.Pace(game.pace),
        revision=game.revision,
        move_count=game.move_count,
        **stored._asdict(),
    )


def players_in(seats: list[Seat], host_id: int | None) -> tuple[Player, ...]:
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
            learning=seat.learning,
            program_id=seat.program_id,
        )
        for seat, name in zip(seats, names_of(seats), strict=True)
    )


def _rebuild(game: Game) -> Snapshot:
    """Play the log again, for a game whose snapshot cannot be read.

    The feed's events get revision 0, so a page that opens now lists them, and one that was already open does
    not tell them twice.
    """
    state, events = position_after(game, game.move_count)
    last_move = game.moves.order_by("sequence").last()
    since = last_move.at if last_move else game.started_at.timestamp()
    return Snapshot(
        state=state,
        token=game.revision,
        since=since,
        uncalled_since=uncalled_last_cards(state, (0,) * len(state.hands), since),
        feed=tuple(FeedEntry(0, event) for event in events),
        nudged_at=0,
        daily_turns=game.moves.turns().filter(seat=0).count() if game.kind == Game.Kind.DAILY else 0,
    )


def position_after(game: Game, moves: int) -> tuple[State, tuple[Event, ...]]:
    """Play the first moves of a log again. Returns the state and the latest events, for a feed."""
    played = tuple(move.action for move in logged_moves(game.pk, moves))
    record = Record(players=("",) * game.seats.count(), seed=game.seed, rules=game.house_rules, moves=played)
    state, events = record.start(), deque[Event](maxlen=FEED_LENGTH)
    for step in steps(record):
        state = step.state
        events += step.events
    return state, tuple(events)


def saves_in_one_statement(before: Table, after: Table) -> bool:
    """True for an ordinary move on PostgreSQL, which then needs no transaction around it."""
    return (
        connection.vendor == "postgresql"
        and after.players is before.players
        and after.shared == before.shared
        and 0 < len(after.unsaved) <= MOST_MOVES_IN_ONE_STATEMENT
    )


@cache
def _update_and_log(moves: int) -> str:
    """One statement that logs moves only if it updates their game. It takes the values of the two above."""
    row = "(%s::bigint, %s::int, %s::int, %s, %s, %s, %s::bool, %s::int, %s, %s::float8)"
    return (
        f"WITH updated AS ({_UPDATE_GAME} RETURNING 1)"
        f" {_INTO_LOG} SELECT logged.* FROM updated, (VALUES {', '.join([row] * moves)}) AS logged"
    )


def save(before: Table, after: Table, due_at: float | None, now: float) -> bool:
    """Write ``after`` unless the game has moved on from ``before``, or another transaction has locked it.

    Call it inside a transaction, unless ``saves_in_one_statement``.
    """
    game: list[Any] = [after.revision, after.status.value, after.pace.value, after.move_count, due_at]
    game += [snapshot.dump(after), before.id, before.revision]
    rows: list[list[Any]] = [
        [
            after.id,
            sequence,
            m.seat,
            m.do,
            " ".join(m.cards),
            m.suit or "",
            m.announce,
            m.target,
            by.value,
            now,
        ]
        for sequence, (m, by) in enumerate(after.unsaved, before.move_count)
    ]
    if saves_in_one_statement(before, after):
        import psycopg  # only a site that uses it pays its 8 MB

        connection.ensure_connection()
        # Django's own cursors send each statement as text, for PostgreSQL to parse and plan every time.
        with connection.wrap_database_errors, psycopg.Cursor(connection.connection) as prepared:
            prepared.execute(_update_and_log(len(rows)), [*game, *chain(*rows)], prepare=True)
            return prepared.rowcount > 0
    with connection.cursor() as cursor:
        cursor.execute(_UPDATE_GAME, game)
        if not cursor.rowcount:
            return False
        for row in rows:
            cursor.execute(_INSERT_MOVE, row)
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


def copy_log(original_id: int, game_id: int, moves: int, now: float) -> None:
    """Give a new game the first moves of another, in one statement whose rows never leave the database."""
    with connection.cursor() as cursor:
        cursor.execute(_COPY_LOG, [game_id, Move.By.COPIED.value, now, original_id, moves])


def logged_moves(game_id: int, count: int) -> list[LoggedMove]:
    """A game's first ``count`` moves, in order."""
    return [LoggedMove(*move) for move in Move.objects.filter(game_id=game_id, sequence__lt=count).actions()]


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
