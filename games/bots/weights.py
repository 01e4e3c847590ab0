"""Learned weights, kept in a JSON file with one set for each preset.

The expert has one such file, and the chance of winning has another.
"""

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TypeAlias

from games.engine import HouseRules

Weights: TypeAlias = Mapping[str, float]  # by the name of a feature


def weights_for(rules: HouseRules, file: Path) -> Weights:
    """Of the house rules, only matching by rank changes the game enough to need its own weights."""
    return _read(file)["suit-or-rank" if rules.match_rank else "suit-only"]


def save_weights(preset: str, weights: Weights, file: Path) -> None:
    """Replace one preset's weights, and keep the others."""
    _read.cache_clear()  # another process may have saved another preset since the file was read
    by_preset = {**_read(file), preset: weights}
    file.write_text(json.dumps(by_preset, indent=2) + "\n", encoding="utf-8")
    _read.cache_clear()


@cache
def _read(file: Path) -> dict[str, Weights]:
    by_preset: dict[str, Weights] = json.loads(file.read_text(encoding="utf-8"))
    return by_preset
