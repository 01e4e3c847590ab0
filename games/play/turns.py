"""How moves change a table. Pure: the time is an argument and nothing is stored."""

from random import Random

from games.bots import LEVELS
from games.engine import Action, State, apply, seat_view
from games.engine.actions import TURN_VERBS
from games.engine.checks import leads, why_not_announce, why_not_draw, why_not_pass
from games.engine.state import MAX_MOVES
from games.models import Game, Move

from .table import LoggedMove, Table, TableEvent

TIMEOUTS_BEFORE_STAND_IN = 2
STAND_IN_LEVEL = "normal"


def move(table: Table, action: Action, by: Move.By, now: float) -> Table:
    """Raises the engine's ``Refusal``."""
    state, events = apply(table.state, action)
    status = table.status
    if state.winner is not None:
        status = Game.Status.WON
    elif table.move_count + 1 >= MAX_MOVES:
        status = Game.Status.UNFINISHED
    ends_a_daily_turn = table.kind is Game.Kind.DAILY and action.seat == 0 and action.do in ("play", "pass")
    table = table.with_events(*events)._replace(
        state=state,
        status=status,
        uncalled_since=uncalled_last_cards(state, table.uncalled_since, now),
        move_count=table.move_count + 1,
        unsaved=(*table.unsaved, LoggedMove(action, by)),
        is_held=state.rounds != table.state.rounds and table.players[action.seat].learning,
        daily_turns=table.daily_turns + ends_a_daily_turn,
    )
    return table.with_new_turn(now) if action.do in TURN_VERBS else table


def move_and_pass_if_stuck(table: Table, action: Action, by: Move.By, now: float) -> Table:
    """A draw that leaves nothing to play passes too, which saves a tap on a third of all turns."""
    table = move(table, action, by, now)
    if action.do == "draw" and table.state.drew and not table.is_over and not leads(table.state):
        return move(table, Action(action.seat, "pass"), by, now)
    return table


def play_for_bot(table: Table, now: float) -> Table:
    level = table.players[table.state.turn].level
    action = _choice_of(level or STAND_IN_LEVEL, table)
    return move_and_pass_if_stuck(table, action, Move.By.BOT if level else Move.By.STAND_IN, now)


def _choice_of(level: str, table: Table) -> Action:
    """It depends only on the deal and the moves so far, so the same play gives the same game."""
    state = table.state
    return LEVELS[level].choose(seat_view(state, state.turn), Random(f"{state.seed}:bot:{table.move_count}"))


def time_out(table: Table, now: float) -> Table:
    """End the whole turn, and count it once."""
    seat = table.state.turn
    table = table.with_events(TableEvent("timed_out", seat))
    while table.state.turn == seat and not table.is_over:
        if not why_not_draw(table.state):
            action = Action(seat, "draw")
        elif not why_not_pass(table.state):
            action = Action(seat, "pass")
        else:  # with nothing to draw, the rules force a play
            action = _choice_of(STAND_IN_LEVEL, table)
        table = move(table, action, Move.By.TIMEOUT, now)
    table = table.with_player(seat, timeouts=table.players[seat].timeouts + 1)
    return stand_in(table, seat) if table.players[seat].timeouts >= TIMEOUTS_BEFORE_STAND_IN else table


def stand_in(table: Table, seat: int) -> Table:
    if table.players[seat].is_played_by_the_site or table.is_over:
        return table
    table = table.with_player(seat, stand_in=True, wants_to_end=False).with_events(
        TableEvent("stood_in", seat)
    )
    if table.kind is Game.Kind.BOTS and not any(player.is_remote for player in table.players):
        return table._replace(status=Game.Status.ABANDONED)
    return after_departure(table, seat)


def after_departure(table: Table, seat: int) -> Table:
    """Leaving is no vote: someone who is left alone with their proposal to end plays on."""
    table = after_handover(table, seat)
    if sum(not player.is_automatic for player in table.players) > 1:
        return end_if_agreed(table)
    return table._replace(players=tuple(player._replace(wants_to_end=False) for player in table.players))


def after_handover(table: Table, seat: int) -> Table:
    """Whoever had the seat can no longer finish its turn. Other seats' turns are not disturbed.

    The clock runs on, or leaving and coming back would hold a table up for ever.
    """
    return table.with_new_turn(table.since) if seat == table.state.turn else table


def end_if_agreed(table: Table) -> Table:
    votes = [
        player.wants_to_end for player in table.players if player.wants_to_end or not player.is_automatic
    ]
    return table._replace(status=Game.Status.AGREED) if votes and all(votes) else table


def uncalled_last_cards(state: State, before: tuple[float, ...], now: float) -> tuple[float, ...]:
    """For each seat, since when it has held an unannounced last card, or 0 if it holds none."""
    return tuple([0 if why_not_announce(state, seat) else since or now for seat, since in enumerate(before)])
