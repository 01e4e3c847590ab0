"""Keeps long loops over sockets from holding up moves."""

import asyncio
from collections.abc import AsyncIterator
from typing import TypeVar

T = TypeVar("T")


async def in_slices(items: list[T], size: int, seconds: float) -> AsyncIterator[list[T]]:
    """Spread work on many sockets over this long, so that moves get through between the slices."""
    for start in range(0, len(items), size):
        if start:
            await asyncio.sleep(seconds * size / len(items))
        yield items[start : start + size]
