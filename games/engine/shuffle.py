"""The shuffle is part of the record format, so that a deal can be checked in any language."""

from hashlib import sha256

from .cards import Cards


def shuffle(cards: Cards, seed: str, number: int) -> Cards:
    """Sort the positions by the SHA-256 of ``{seed}:{number}:{position}``."""
    order = sorted(range(len(cards)), key=lambda i: sha256(f"{seed}:{number}:{i}".encode()).digest())
    return tuple(cards[i] for i in order)
