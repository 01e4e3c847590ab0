"""Holds what the players saw and sent against what the database kept."""

import json
from itertools import accumulate
from typing import NamedTuple

from games.engine import read_record
from games.engine.actions import TURN_VERBS
from tests.support.truth import Truth
from tests.support.visitor import Screen

from .results import wrong_results
from .timers import early_timeouts

# These differ between two true screens: one holds the time, and the other comes when it is ready.
_UNCOMPARED = {"now", "notices"}


class Logged(NamedTuple):
    seat: int
    verb: str
    by: str
    at: float  # by the machine's clock


def read_ledger(site):
    return json.loads(site.run("from tests.chaos.ledger import print_ledger; print_ledger()"))


async def problems_of(run, ledger):
    problems = []
    for match in run.matches:
        stored = ledger[match.path]
        found = [*_in_the_log(run, match, stored), *await _at_the_end(match, stored)]
        problems += [f"{match.path}: {problem}" for problem in dict.fromkeys(found)]
    movers = {by for stored in ledger.values() for _sequence, by, _at in stored["rows"]}
    problems += [
        f"no move was ever made by a {by}" for by in ("player", "bot", "timeout") if by not in movers
    ]
    errors = [error for site in run.rig.sites for error in site.errors()]
    if run.faults["fill_database"]:
        errors = [error for error in errors if "The database cannot be written" not in error]
    return problems + [f"a server logged:\n{error}" for error in errors]


def _in_the_log(run, match, stored):
    if [sequence for sequence, _by, _at in stored["rows"]] != list(range(stored["move_count"])):
        yield "the log has a gap, or moves beyond the game's count"
        return
    if not stored["replays"]:
        yield "the log does not replay to the stored state"
        return
    record = read_record(json.dumps(stored["record"]).encode())
    truth, movers = Truth(record), [by for _sequence, by, _at in stored["rows"]]
    made_at = run.rig.clock.true_times([at for _sequence, _by, at in stored["rows"]], match.opened_at)
    log = [Logged(move.seat, move.do, *how) for move, *how in zip(record.moves, movers, made_at, strict=True)]
    yield from wrong_results(stored, truth.states[-1], log, match.is_rated)
    yield from early_timeouts(log, match.opened_at, match.turn_seconds, run.outages)
    for tab in match.tabs:
        for sight, shown_at in tab.sights():
            # A move that was lost, then made again just the same, gives itself away by its time.
            if not truth.agrees_with(tab.seat, sight) or (
                sight.moves and made_at[sight.moves - 1] > shown_at
            ):
                yield f"seat {tab.seat} was shown a table at move {sight.moves} that the log does not hold"
                break
    for player in match.players:
        for number in _moves_never_asked_for(player, record.moves, stored["rows"]):
            yield f"move {number} was made twice, or in a position that its player had not seen"


def _moves_never_asked_for(player, moves, rows):
    """Each play, draw or pass must answer a command sent in that very turn, which so counts only once."""
    turn_at = [0, *accumulate(move.do in TURN_VERBS for move in moves)]
    asked = {
        (turn_at[seen], command["do"], tuple(command.get("cards", ())))
        for seen, command in player.sent
        if seen < len(turn_at)
    }
    for move, (number, by, at) in zip(moves, rows, strict=True):
        if move.seat == player.tabs[0].seat and by == "player" and move.do in TURN_VERBS:
            came_with_its_draw = move.do == "pass" and number > 0 and rows[number - 1][2] == at
            if not came_with_its_draw and (turn_at[number], move.do, move.cards) not in asked:
                yield number


async def _at_the_end(match, stored):
    problems = [] if stored["status"] == "won" else [f"the game is {stored['status']}, not won"]
    for tab in match.tabs:
        true = Screen((await tab.visitor.get(f"{match.path}poll/")).text)
        shown = tab.socket or Screen()
        names = (true.regions.keys() | shown.regions.keys()) - _UNCOMPARED
        differing = [name for name in sorted(names) if true.regions.get(name) != shown.regions.get(name)]
        if differing or shown.now("moves") != stored["move_count"]:
            problems.append(f"seat {tab.seat} did not end on the true table: {', '.join(differing)}")
    return problems
