"""What a table does by itself, and when. Pure, like ``turns``."""

from collections.abc import Callable
from functools import partial

from django.conf import settings

from games.bots import LEVELS
from games.engine import Action
from games.engine.checks import why_not_catch
from games.models import Game, Move

from . import turns
from .table import Table

DAY = 24 * 3600
ABANDONED_AFTER = {True: DAY, False: 30 * DAY}  # by whether the table is public
ABANDONED_IN_A_GROUP_AFTER = 365 * DAY
FORSAKEN_AFTER = 30 * DAY
CLOCKS_DIFFER_BY = 2.0  # seconds, at most, between two machines of one site
BOT_REACTION = 0.75  # after the grace, so that people get the first chance to catch
CATCH_WINDOW = 2.0  # after the grace, bots leave this long for a catch


def due_at(table: Table) -> float | None:
    """When the next bot move, timeout or closing is due, if one is."""
    upcoming = _upcoming(table)
    return upcoming[0] if upcoming else None


def do_what_is_due(table: Table, now: float) -> Table:
    upcoming = _upcoming(table)
    return upcoming[1](table, now) if upcoming and upcoming[0] <= now else table


def is_bots_turn_next(table: Table) -> bool:
    """Whether the next thing due is a bot's turn, and not a timeout, a catch or a closing."""
    upcoming = _upcoming(table)
    return upcoming is not None and upcoming[1] is turns.play_for_bot


def restart_interrupted(table: Table, back_at: float, now: float) -> Table:
    """Start again any clock that began before the site came back from an outage, or that lies in the future.

    The second happens when the machine's clock is set back.
    """
    if not table.is_playing:
        return table
    back_at = min(back_at, now)
    if max(table.since, *table.uncalled_since) > now + CLOCKS_DIFFER_BY:
        return with_fresh_clock(table, now)
    if not (table.since < back_at or any(0 < since < back_at for since in table.uncalled_since)):
        return table
    uncalled_since = tuple(since and max(since, back_at) for since in table.uncalled_since)
    since = max(table.since, back_at) if table.deadline else table.since
    return (
        table
        if (since, uncalled_since) == (table.since, table.uncalled_since)
        else table._replace(since=since, uncalled_since=uncalled_since)
    )


def go_idle(table: Table, now: float) -> Table:
    """Pause a game that none of its players has open."""
    return table._replace(status=Game.Status.IDLE, since=now) if table.is_playing else table


def wake(table: Table, now: float) -> Table:
    """Resume a game that went idle, once enough of its players are back."""
    if table.status is not Game.Status.IDLE or waits_for_players(table, now):
        return table
    return with_fresh_clock(table, now)._replace(status=Game.Status.PLAYING)


def waits_for_players(table: Table, now: float) -> bool:
    """A private game that has stopped goes on only with two of its people, and half of them.

    Unless it was paused on purpose, someone who has only just gone still counts, so that one dead phone
    does not end the evening.
    """
    if table.public or table.kind is not Game.Kind.REGULAR:
        return False
    people = [player for player in table.players if not player.is_automatic]
    grace = 0 if table.status is Game.Status.PAUSED else settings.AWAY_TOO_LONG_AFTER
    gone = sum(0 < player.away_since <= now - grace for player in people)
    return gone > 0 and len(people) - gone < max(2, len(people) / 2)


def is_forsaken(table: Table, now: float) -> bool:
    """Whether it has waited so long for its players that any one of them may close it."""
    return not table.is_playing and now > table.since + FORSAKEN_AFTER and waits_for_players(table, now)


def with_fresh_clock(table: Table, now: float) -> Table:
    return table._replace(
        since=now, nudged_at=0, uncalled_since=tuple(since and now for since in table.uncalled_since)
    )


def catchable_at(table: Table, seat: int) -> float:
    return table.uncalled_since[seat] + settings.CATCH_GRACE


def hand_over_wait(table: Table) -> float | None:
    """How long the turn must last before its seat may go to a bot. None until its player has been nudged.

    A nudge leaves them time to answer, however late it comes. Someone who is away would not see one.
    """
    if table.nudged_at:
        return float(table.nudged_at - table.since + settings.HAND_OVER_AFTER - settings.NUDGE_AFTER)
    return settings.HAND_OVER_AFTER if table.players[table.state.turn].away else None


def _upcoming(table: Table) -> tuple[float, Callable[[Table, float], Table]] | None:
    """The next thing that the table will do by itself: its time, and the transition that does it."""
    if not table.is_playing:
        patience = ABANDONED_IN_A_GROUP_AFTER if table.in_group else ABANDONED_AFTER[table.public]
        return None if table.is_over else (table.since + patience, abandon)
    options: list[tuple[float, Callable[[Table, float], Table]]] = []
    earliest_bot_move = 0.0
    for target, since in enumerate(table.uncalled_since):
        if since:
            opens = catchable_at(table, target)
            earliest_bot_move = max(earliest_bot_move, opens + CATCH_WINDOW)
            if (catcher := _catching_bot(table, target)) is not None:
                options.append(
                    (opens + BOT_REACTION, partial(_catch, Action(catcher, "catch", target=target)))
                )
    if table.players[table.state.turn].is_played_by_the_site:
        pause = max(settings.BOT_PAUSES[table.pace], _time_to_read(table))
        options.append((max(table.since + pause, earliest_bot_move), turns.play_for_bot))
    elif deadline := table.deadline:
        options.append((deadline, turns.time_out))
    return min(options, key=lambda option: option[0], default=None)


def _time_to_read(table: Table) -> float:
    """It ends sooner when the reader says so. An event's clock leaves no time for it."""
    has_a_reader = table.is_held and any(one.learning and not one.is_automatic for one in table.players)
    if not has_a_reader or table.kind is Game.Kind.EVENT:
        return 0
    return float(settings.TIME_TO_READ["alone" if table.against_bots_alone else "in company"])


def _catching_bot(table: Table, target: int) -> int | None:
    for seat, player in enumerate(table.players):
        if player.level and LEVELS[player.level].catches and not why_not_catch(table.state, seat, target):
            return seat
    return None


def _catch(action: Action, table: Table, now: float) -> Table:
    return turns.move(table, action, Move.By.BOT, now)


def abandon(table: Table, _now: float) -> Table:
    return table._replace(status=Game.Status.ABANDONED)
