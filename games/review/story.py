"""What an analysis says of a game, joined to the moves that it speaks of."""

from typing import NamedTuple

from games.analysis import Analysis, Swing
from games.analysis.coach import BetterMove
from games.analysis.swings import turning_point
from games.engine import Action, Event
from games.narration.duration import minutes_to_play_on

from .authorship import Authorship
from .history import History


class ToldSwing(NamedTuple):
    step: int
    events: tuple[Event, ...]
    names: list[str]
    name: str
    before: float
    after: float


class Note(NamedTuple):
    step: int  # the moves made before it
    played: Action
    better: BetterMove
    reason: str
    minutes: int  # to play on from there


class Coaching(NamedTuple):
    """The coach's notes for one seat."""

    seat: int
    name: str
    lesson: Note | None  # the costliest
    others: list[Note]
    own_moves: int
    skipped_moves: int  # those that a bot, the timer or the original game made in that seat


def tell_swing(swing: Swing, history: History, authorship: Authorship) -> ToldSwing:
    step = swing["step"]
    names = authorship.authors_at(step)
    events = history.steps[step - 1].events
    return ToldSwing(step, events, names, names[swing["seat"]], swing["before"], swing["after"])


def turning_point_of(analysis: Analysis, history: History, authorship: Authorship) -> ToldSwing | None:
    winner = history.state_at(len(history.steps)).winner
    swing = None if winner is None else turning_point(analysis["chances"], winner, authorship.copied_moves)
    return tell_swing(swing, history, authorship) if swing else None


def notes_for(seat: int, analysis: Analysis, history: History) -> list[Note]:
    return [
        Note(
            step=tip["step"],
            played=history.steps[tip["step"]].action,
            better=tip["better"],
            reason=tip["reason"],
            minutes=minutes_to_play_on(history.state_at(tip["step"])),
        )
        for tip in analysis["advice"][seat]
    ]


def coaching_of(seat: int, analysis: Analysis, history: History, authorship: Authorship) -> Coaching:
    notes = {note.step: note for note in notes_for(seat, analysis, history)}
    lesson_step = analysis["lessons"][seat]
    lesson = None if lesson_step is None else notes.pop(lesson_step)
    own = [authorship.is_own(step) for step in history.steps if step.action.seat == seat]
    return Coaching(
        seat, authorship.players[seat].name, lesson, list(notes.values()), sum(own), own.count(False)
    )
