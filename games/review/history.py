"""A game's moves played again, for its log and its review."""

import json
import os
import subprocess
import sys
import threading
import zlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from django.core.cache import cache

from games.engine import Action, Event, Record, State
from games.engine.record import steps
from games.models import Game
from games.models.move import logged_actions
from games.play.storage import record_of

if TYPE_CHECKING:
    from games.analysis import Analysis

ANALYSIS_KEPT = 24 * 3600
_one_analysis_at_a_time = threading.Lock()


class LoggedStep(NamedTuple):
    number: int  # from 1: the state is the one after this many moves
    action: Action
    by: str
    events: tuple[Event, ...]
    state: State


class History(NamedTuple):
    start: State
    steps: tuple[LoggedStep, ...]

    def state_at(self, number: int) -> State:
        return self.steps[number - 1].state if number else self.start


def history_of(game: Game, seats: int, moves: int) -> History:
    """Holds every hand: show only events from it until the game is over."""
    return _history(game.pk, Record(players=("",) * seats, seed=game.seed, rules=game.house_rules), moves)


@lru_cache(maxsize=12)
def _history(game_id: int, deal: Record, moves: int) -> History:
    log = logged_actions(game_id, moves)
    played = steps(replace(deal, moves=tuple(action for action, _by in log)))
    return History(
        deal.start(),
        tuple(
            LoggedStep(n + 1, step.action, log[n][1], step.events, step.state)
            for n, step in enumerate(played)
        ),
    )


def analysis_of(game: Game) -> "Analysis":
    """Worked out in another process, where it cannot hold up any table."""
    key = f"analysis:{game.lobby.slug}"
    if not (packed := cache.get(key)):
        with _one_analysis_at_a_time:
            if not (packed := cache.get(key)):
                packed = zlib.compress(_analyse_elsewhere(record_of(game)))
                cache.set(key, packed, ANALYSIS_KEPT)
    analysis: Analysis = json.loads(zlib.decompress(packed))
    return analysis


def _analyse_elsewhere(record: Record) -> bytes:
    return subprocess.run(
        [sys.executable, "-P", "-m", "games.analysis"],
        input=json.dumps(record.as_json()).encode(),
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parent.parent)},
        stdout=subprocess.PIPE,
        check=True,
        timeout=120,
    ).stdout
