"""Asking for a finished game's analysis, which ``games.analysis`` works out."""

import json
import os
import subprocess
import sys
import threading
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from django.core.cache import cache

from games.engine import Record
from games.models import Game
from games.play.storage import record_of

if TYPE_CHECKING:
    from games.analysis import Analysis

ANALYSIS_KEPT = 24 * 3600
_one_analysis_at_a_time = threading.Lock()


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
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])},
        stdout=subprocess.PIPE,
        check=True,
        timeout=120,
    ).stdout
