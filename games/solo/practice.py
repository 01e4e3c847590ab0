"""Trying a position of a finished game again, against bots."""

import time
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.names import BOT_NAMES
from games.engine.state import MAX_MOVES
from games.errors import Conflict
from games.lobbies.bot_games import usual_pace
from games.models import Game, Lobby, Move
from games.narration.duration import minutes_to_play_on
from games.play import commit, storage, turns
from games.play.opening import Entrant, KnownDeal, open_game
from games.play.table import Table

LEVEL_FOR_A_PERSON = "normal"
SAME_TAP_WITHIN = timedelta(seconds=10)


def can_play_on(table: Table, moves: int) -> bool:
    """Whether the game was still going after this many moves."""
    return moves < min(MAX_MOVES, table.move_count + (table.state.winner is None))


def require_can_play_on(table: Table, moves: int) -> None:
    if not can_play_on(table, moves):
        raise Conflict("game_over", _("The game was already over at that move."))


def open_practice(user: User, original: Game, table: Table, moves: int, seat: int) -> Game:
    """Copy the seed, the rules and the first ``moves`` moves. Bots play every other seat."""
    require_can_play_on(table, moves)
    if just_opened := _just_opened(user, original, moves, seat):
        return just_opened
    spare_names = [name for name in BOT_NAMES if name not in [player.name for player in table.players]]
    entrants = [
        Entrant(bot=player.bot, bot_name=player.name)
        if player.level
        else Entrant(bot=LEVEL_FOR_A_PERSON, bot_name=spare_names.pop(0))
        for player in table.players
    ]
    entrants[seat] = Entrant(user)
    lobby = Lobby(public=False, host=user, size=len(entrants), rules=original.rules)
    state, events = storage.position_after(original, moves)  # it may be slow, so it comes before the lock
    lobby.expected_minutes = minutes_to_play_on(state)

    def skip_ahead(dealt: Table, now: float) -> Table:
        uncalled_since = turns.uncalled_last_cards(state, dealt.uncalled_since, now)
        return (
            dealt.with_events(*events)
            ._replace(state=state, move_count=moves, uncalled_since=uncalled_since)
            .with_new_turn(now)
        )

    with transaction.atomic():
        game = open_game(entrants, lobby, KnownDeal(original.seed), usual_pace(user), Game.Kind.PRACTICE)
        storage.copy_log(original.pk, game.pk, moves, time.time())
        commit.change(game.pk, skip_ahead)
    return game


def _just_opened(user: User, original: Game, moves: int, seat: int) -> Game | None:
    """The game that the first half of a double tap opened."""
    mine = Game.objects.filter(
        seats__user=user, seats__index=seat, seats__place=None, kind=Game.Kind.PRACTICE
    )
    recent = mine.filter(seed=original.seed, started_at__gt=timezone.now() - SAME_TAP_WITHIN)
    return next((game for game in recent if game.moves.filter(by=Move.By.COPIED).count() == moves), None)
