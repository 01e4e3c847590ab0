"""Geometry for the line charts that templates draw in SVG."""

from collections.abc import Sequence

WIDTH, HEIGHT = 1000, 300
MOST_POINTS = 400


def polyline(values: Sequence[float], bottom: float, top: float) -> str:
    """The ``points`` of a line across the whole chart."""
    last = len(values) - 1
    steps = sorted({round(i * last / MOST_POINTS) for i in range(MOST_POINTS + 1)})
    return " ".join(
        f"{WIDTH * step / (last or 1):.0f},{HEIGHT * (top - values[step]) / (top - bottom):.0f}"
        for step in steps
    )
