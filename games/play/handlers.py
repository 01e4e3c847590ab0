"""What a seated player's commands do."""

from collections.abc import Sequence
from functools import partial

from django.conf import settings
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

from games import access
from games.engine import Action, Event, Refusal
from games.engine.actions import TURN_VERBS, VERBS
from games.errors import Conflict, Forbidden, Malformed
from games.models import Game, Move
from games.narration.refusals import SENTENCES, explain

from . import clocks, commit, turns
from .commands import Command
from .table import PLAYING, Table

# A click that was stuck on a dead line this many seconds belongs to a position that has gone.
STALE_AFTER = 10

_explain_later = lazy(explain, str)


def submit(game_id: int, user_id: int | None, command: Command) -> Table | None:
    """Returns None for a command that came twice or too late, which changes nothing."""
    return commit.change(game_id, partial(_obey, user_id, command))


def submit_together(commands: Sequence[tuple[int, int | None, Command]]) -> list[Table | Exception | None]:
    """What ``submit`` would return or raise for each, with one commit for them all."""
    return commit.change_together([(game, partial(_obey, user, command)) for game, user, command in commands])


def _obey(user_id: int | None, command: Command, table: Table, now: float) -> Table:
    seat = access.require_seat(user_id, table)
    if command.do in TURN_VERBS and command.token != table.token:
        return table
    if command.sent is not None and now - command.sent > STALE_AFTER:
        return table
    if table.is_over:
        raise Conflict("game_over", SENTENCES["game_over"])
    if (
        command.target is not None
        and command.do in ("catch", "hand_over")
        and command.target >= len(table.players)
    ):
        raise Malformed("no_such_seat", _("There is no such seat at this table."))
    if command.do in VERBS:
        return _move(table, seat, command, now)
    match command.do:
        case "leave":
            return turns.stand_in(table, seat)
        case "come_back":
            return _come_back(table, seat, now)
        case "hand_over":
            return _hand_over(table, command.target, now)
        case "pace":
            return _set_pace(table, command.value)
        case "pause" | "resume" | "end" | "play_on":
            return _agree(table, seat, command.do, now)
    return table


def _move(table: Table, seat: int, command: Command, now: float) -> Table:
    if table.players[seat].stand_in:
        raise Conflict("stand_in", _("A bot is playing for you. Take your seat back first."))
    if table.status == Game.Status.IDLE:
        table = wake(table, now)
    if table.status != PLAYING:
        raise Conflict("paused", _("The game is paused."))
    verb = VERBS[VERBS.index(command.do)]
    action = Action(seat, verb, target=command.target if verb == "catch" else None)
    if verb == "play":
        action = Action(seat, verb, command.cards, command.suit, command.announce)
    try:
        after = turns.move_and_pass_if_stuck(table, action, Move.By.PLAYER.value, now)
    except Refusal as refusal:
        raise Conflict(refusal.code, _explain_later(refusal.code, table.state, action)) from None
    if action.target is not None and now < clocks.catchable_at(table, action.target):
        raise Conflict("grace", _("Too soon: they still have a moment to call their last card."))
    return (
        after.with_player(seat, timeouts=0) if table.players[seat].timeouts and verb in TURN_VERBS else after
    )


def wake(table: Table, now: float) -> Table:
    """A player is back at a game that paused because nobody was there."""
    if table.status != Game.Status.IDLE:
        return table
    return clocks.with_fresh_clock(table, now)._replace(status=PLAYING)


def _come_back(table: Table, seat: int, now: float) -> Table:
    if not table.players[seat].stand_in:
        return table
    table = table.with_player(seat, stand_in=False, timeouts=0).with_events(Event("came_back", seat))
    return turns.after_handover(wake(table, now), seat)


def _hand_over(table: Table, target: int | None, now: float) -> Table:
    if table.turn_seconds:
        raise Forbidden("timed", _("At this table the timer deals with absent players."))
    if target != table.state.turn or table.status != PLAYING or now < table.since + settings.HAND_OVER_AFTER:
        raise Conflict("not_absent", _("A seat can go to a bot once its player has kept the table waiting."))
    return turns.stand_in(table, table.state.turn)


def _set_pace(table: Table, pace: str) -> Table:
    if not table.against_bots_alone:
        raise Forbidden("not_alone", _("You can only set the pace when you play against bots alone."))
    return table._replace(pace=pace)


def _agree(table: Table, seat: int, verb: str, now: float) -> Table:
    if not access.may_pause_or_end(table):
        raise Forbidden("public", _("Only a private game can be paused or ended early."))
    if verb == "pause" and table.status != Game.Status.PAUSED:
        return table.with_events(Event("paused", seat))._replace(status=Game.Status.PAUSED.value, since=now)
    if verb == "resume" and table.status != PLAYING:
        return (
            clocks.with_fresh_clock(table, now).with_events(Event("resumed", seat))._replace(status=PLAYING)
        )
    if verb == "end":
        return turns.end_if_agreed(table.with_player(seat, wants_to_end=True))
    if verb == "play_on":
        return table._replace(players=tuple(player._replace(wants_to_end=False) for player in table.players))
    return table
