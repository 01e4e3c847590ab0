"""Asking for a finished game's analysis, which ``games.analysis`` works out."""

import json
import os
import subprocess
import sys
import threading
import time
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.cache import cache

from accounts.slow_work import release_connection
from games.models import Game, StoredAnalysis

from .records import marked_record

if TYPE_CHECKING:
    from games.analysis import Analysis

LONGEST_ANALYSIS = 120  # seconds
CLAIM_KEPT = 30  # in case its process dies; most take a second, and a slower one is merely done twice
LOOK_EVERY = 0.2
_one_analysis_at_a_time = threading.Lock()


def analysis_of(game: Game) -> "Analysis":
    """Worked out once and stored. Nothing here holds a database connection while it waits."""
    claim = f"analysing:{game.lobby.slug}"
    while not (analysis := stored_analysis(game)):
        if not cache.add(claim, True, CLAIM_KEPT):  # another thread or process is at work on it
            release_connection()
            time.sleep(LOOK_EVERY)
            continue
        try:
            if not StoredAnalysis.objects.filter(game=game).exists():  # unless that one has just finished
                _analyse_and_store(game)
        finally:
            cache.delete(claim)
    return analysis


def stored_analysis(game: Game) -> "Analysis | None":
    stored = StoredAnalysis.objects.filter(game=game).first()
    return json.loads(zlib.decompress(stored.compressed_json)) if stored else None


def _analyse_and_store(game: Game) -> None:
    record = marked_record(game)
    release_connection()
    with _one_analysis_at_a_time:
        found = _analyse_elsewhere(record)
    StoredAnalysis.objects.get_or_create(game=game, defaults={"compressed_json": zlib.compress(found)})


def _analyse_elsewhere(record: dict[str, Any]) -> bytes:
    """In another process, where it cannot hold up any table."""
    return subprocess.run(
        [sys.executable, "-P", "-m", "games.analysis"],
        input=json.dumps(record).encode(),
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])},
        stdout=subprocess.PIPE,
        check=True,
        timeout=LONGEST_ANALYSIS,
    ).stdout
