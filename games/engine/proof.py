"""How a seed and a seating order come from the site's secret and the players' contributions."""

import re
from collections.abc import Sequence
from hashlib import sha256
from itertools import count
from typing import NamedTuple

CONTRIBUTION = re.compile(r"[0-9a-f]{32}")


class Proof(NamedTuple):
    hash: str
    secret: str
    contributions: tuple[str, ...]  # by seat

    @property
    def seed(self) -> str:
        return digest(":".join([self.secret, *sorted(self.contributions)]))


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def draw_seats(secret: str, offered: Sequence[str]) -> tuple[Proof, list[int]]:
    """Return the proof, and for each seat the index of the entrant who takes it.

    Entrants who offer nothing, as bots do, get -1, -2 and so on, which leaves the site nothing to choose.
    """
    numbers = count(1)
    entries = tuple(contribution or f"-{next(numbers)}" for contribution in offered)
    unseated = Proof(digest(secret), secret, entries)
    order = sorted(range(len(entries)), key=lambda i: digest(f"{unseated.seed}:seat:{entries[i]}"))
    return unseated._replace(contributions=tuple(entries[i] for i in order)), order


def flaw(proof: Proof, seed: str, players: int) -> str | None:
    """Why this proof does not account for the seed and the seating, if it does not."""
    if digest(proof.secret) != proof.hash:
        return "hash"
    if len(proof.contributions) != players:
        return "contributions"
    if proof.seed != seed:
        return "seed"
    offered = [entry if CONTRIBUTION.fullmatch(entry) else "" for entry in proof.contributions]
    return None if draw_seats(proof.secret, offered)[0] == proof else "seating"
