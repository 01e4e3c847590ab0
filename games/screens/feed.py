"""The region ``now``: the figures that scripts need, and the latest events gathered into lines."""

import time
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from games.engine import Event
from games.narration.feed import DEEDS, EFFECTS, speaks_to_me
from games.play.table import FeedEntry, Table, TableEvent

from .region import Region, region

Events: TypeAlias = tuple[Event | TableEvent, ...]

_ENDS_A_TURN = ("played", "passed")
_STARTS_A_TURN = ("timed_out", "drew_penalty", "drew", *_ENDS_A_TURN)


class Line(NamedTuple):
    """A turn so far, a catch, or one of the table's own events."""

    events: Events  # without their seats, so that one rendering serves every seat
    codes: str  # for scripts: each event's revision, kind, seat and number, and its target if it has one
    seat: int
    target: int | None  # the seat that it was done to


def now_region(table: Table, seat: int | None, before: Table | None) -> Region:
    """It has the lines that are new since ``before``. A turn that has gone on since is told again, whole."""
    running, deadline, state = table.is_playing, table.deadline, table.state
    return region("now").filled(
        revision=table.revision,
        moves=table.move_count,
        token=table.token,
        turn=state.turn if running else "",
        time=f"{time.time():.2f}",
        since=f"{table.since:.2f}",
        deadline=f"{deadline:.2f}" if deadline else "",
        news=tuple([_told(line, table, seat) for line in _new_lines(table, before)]),
    )


def is_in_the_news(table: Table, seat: int, before: Table | None) -> bool:
    """Whether this seat's lines differ from a spectator's."""
    return any(seat in (line.seat, line.target) for line in _new_lines(table, before))


def _told(line: Line, table: Table, seat: int | None) -> Region:
    by_me = seat == line.seat and speaks_to_me(line.events[0].kind)
    to_me = seat is not None and seat == line.target
    return region("line", events=line.events, by_me=by_me, to_me=to_me).filled(
        codes=line.codes,
        name=table.players[line.seat].name,
        target="" if line.target is None else table.players[line.target].name,
    )


def _new_lines(table: Table, before: Table | None) -> tuple[Line, ...]:
    return _lines_since(table.feed, before.revision if before else -1)


@lru_cache(maxsize=16)  # each seat asks
def _lines_since(feed: tuple[FeedEntry, ...], revision: int) -> tuple[Line, ...]:
    return tuple([_line(entries) for entries in _gather(feed) if entries[-1].revision > revision])


def _gather(feed: Iterable[FeedEntry]) -> list[list[FeedEntry]]:
    lines: list[list[FeedEntry]] = []
    acting, turn_is_over = None, False
    for entry in feed:
        kind, seat = entry.event.kind, entry.event.seat
        goes_on = seat == acting and kind in DEEDS and not (turn_is_over and kind in _STARTS_A_TURN)
        if goes_on or (acting is not None and kind in EFFECTS):
            lines[-1].append(entry)
        else:
            lines.append([entry])
            acting, turn_is_over = seat if kind in DEEDS else None, False
        turn_is_over = turn_is_over or kind in _ENDS_A_TURN
    return lines


def _line(entries: list[FeedEntry]) -> Line:
    events: list[Event | TableEvent] = []
    codes, target = [], None
    for revision, event in entries:
        code = f"{revision} {event.kind} {event.seat}"
        if isinstance(event, TableEvent):
            events.append(TableEvent(event.kind, 0))
            codes.append(f"{code} 0")
            continue
        events.append(Event(event.kind, 0, event.cards, event.suit, event.number))
        codes.append(f"{code} {event.number}" + ("" if event.target is None else f" {event.target}"))
        if event.kind in EFFECTS:
            target = event.seat
        elif event.target is not None:
            target = event.target
    return Line(tuple(events), ",".join(codes), entries[0].event.seat, target)
