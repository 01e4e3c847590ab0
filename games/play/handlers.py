"""What each of a player's commands does to a table. Pure, like ``turns``: ``commit`` stores the result."""

from django.conf import settings
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

from games import access
from games.engine import Action, Refusal
from games.engine.actions import TURN_VERBS
from games.engine.checks import why_not_announce
from games.errors import Conflict, Malformed
from games.models import Game, Move
from games.narration.refusals import SENTENCES, explain

from . import clocks, turns
from .commands import Command
from .table import Table, TableEvent

# A click that was stuck on the way for this many seconds belongs to a position that has gone.
STALE_AFTER = 10

_explain_later = lazy(explain, str)


def apply_command(user_id: int | None, command: Command, table: Table, now: float) -> Table:
    """Returns the same table for a command that came twice or too late. Raises ``RequestError``."""
    return _apply_at(access.require_seat(user_id, table), command, table, now)


def apply_program_command(program_id: int, command: Command, table: Table, now: float) -> Table:
    """A program is told when its move came twice or too late.

    Where no person is playing, the built-in bots answer in the same commit.
    """
    seat = access.require_program_seat(program_id, table)
    if command.token not in (None, table.token):
        raise Conflict("old_position", _("That is not the present position, so nothing was played."))
    table = _apply_at(seat, command, table, now)
    while table.kind is Game.Kind.BOTS and clocks.is_bots_turn_next(table):
        if (answered := clocks.do_what_is_due(table, now)) is table:
            break
        table = answered
    return table


def _apply_at(seat: int, command: Command, table: Table, now: float) -> Table:
    if command.do in TURN_VERBS and command.token != table.token:
        return table
    if command.sent is not None and now - command.sent > STALE_AFTER:
        return table
    if table.is_over:
        raise Conflict("game_over", SENTENCES["game_over"])
    if command.target is not None and command.target >= len(table.players):
        raise Malformed("no_such_seat", _("There is no such seat at this table."))
    match command.do:
        case "play":
            return _move(table, Action(seat, "play", command.cards, command.suit, command.announce), now)
        case "announce" if table.state.announced[seat]:
            return table  # a page repeats its call until it sees it made
        case "draw" | "pass" | "announce":
            return _move(table, Action(seat, command.do), now)
        case "catch":
            return _move(table, Action(seat, "catch", target=command.target), now)
        case "leave":
            access.require_may_leave(table)
            return turns.stand_in(table, seat)
        case "come_back":
            return _come_back(table, seat, now)
        case "nudge":
            return _nudge(table, seat, command.target, now)
        case "hand_over":
            return _hand_over(table, seat, command.target, now)
        case "pace":
            access.require_may_set_pace(table, seat)
            return table._replace(pace=command.pace or table.pace)
        case "ready":
            return table._replace(is_held=False) if table.is_held and table.players[seat].learning else table
        case "pause":
            return _pause(table, seat, now)
        case "resume":
            return _resume(table, seat, now)
        case "end":
            return _propose_end(table, seat, now)
        case "play_on":
            return _refuse_end(table, seat)


def _move(table: Table, action: Action, now: float) -> Table:
    seat = action.seat
    by = Move.By.BOT if table.players[seat].bot else Move.By.PLAYER
    if table.players[seat].stand_in:
        raise Conflict("stand_in", _("A bot is playing for you. Take your seat back first."))
    table = clocks.wake(table, now)
    if not table.is_playing:
        raise Conflict("paused", _("The game is paused."))
    if action.announce and not why_not_announce(table.state, seat):
        # "Last card!" was pressed ahead of a card that is already the last, and must be called first.
        table = turns.move(table, Action(seat, "announce"), by, now)
    try:
        after = turns.move_and_pass_if_stuck(table, action, by, now)
    except Refusal as refusal:
        raise Conflict(refusal.code, _explain_later(refusal.code, table.state, action)) from None
    if action.target is not None and now < clocks.catchable_at(table, action.target):
        raise Conflict("grace", _("Too soon: they still have a moment to call their last card."))
    if table.players[seat].timeouts and action.do in TURN_VERBS:
        return after.with_player(seat, timeouts=0)
    return after


def _come_back(table: Table, seat: int, now: float) -> Table:
    if not table.players[seat].stand_in:
        return table
    table = table.with_player(seat, stand_in=False, timeouts=0).with_events(TableEvent("came_back", seat))
    return turns.after_handover(clocks.wake(table, now), seat)


def _nudge(table: Table, seat: int, target: int | None, now: float) -> Table:
    """A turn gets one nudge, so that nobody can be pestered."""
    access.require_may_nudge(table)
    if seat == target or not _has_waited(table, target, settings.NUDGE_AFTER, now):
        raise Conflict("not_absent", _("You can nudge a player once they have kept the table waiting."))
    if table.nudged_at:
        return table
    return table.with_events(TableEvent("nudged", table.state.turn))._replace(nudged_at=now)


def _has_waited(table: Table, target: int | None, seconds: float, now: float) -> bool:
    return target == table.state.turn and table.is_playing and now >= table.since + seconds


def _hand_over(table: Table, seat: int, target: int | None, now: float) -> Table:
    access.require_may_hand_over(table, seat)
    wait = clocks.hand_over_wait(table)
    if wait is None or not _has_waited(table, target, wait, now):
        raise Conflict("not_absent", _("A seat can go to a bot once a nudge has gone unanswered."))
    return turns.stand_in(table, table.state.turn)


def _propose_end(table: Table, seat: int, now: float) -> Table:
    access.require_may_pause_or_end(table)
    if clocks.is_forsaken(table, now):
        return clocks.abandon(table, now)
    if table.players[seat].wants_to_end:
        return table
    table = table.with_player(seat, wants_to_end=True).with_events(TableEvent("proposed_end", seat))
    return turns.end_if_agreed(table)


def _refuse_end(table: Table, seat: int) -> Table:
    access.require_may_pause_or_end(table)
    if not any(player.wants_to_end for player in table.players):
        return table
    players = tuple(player._replace(wants_to_end=False) for player in table.players)
    return table._replace(players=players).with_events(TableEvent("refused_end", seat))


def _pause(table: Table, seat: int, now: float) -> Table:
    access.require_may_pause_or_end(table)
    if table.status is Game.Status.PAUSED:
        return table
    return table.with_events(TableEvent("paused", seat))._replace(status=Game.Status.PAUSED, since=now)


def _resume(table: Table, seat: int, now: float) -> Table:
    access.require_may_pause_or_end(table)
    if table.is_playing:
        return table
    if clocks.waits_for_players(table, now):
        raise Conflict(
            "waits", _("This game waits for its players. Two of them, and at least half, must be here.")
        )
    table = clocks.with_fresh_clock(table, now).with_events(TableEvent("resumed", seat))
    return table._replace(status=Game.Status.PLAYING)
