"""Replaces the randomness that goes into a deal, in a test's server and in its browsers.

The proof of a fair deal still holds, since only its ingredients are chosen.
"""

import secrets
from collections import defaultdict
from hashlib import sha256
from random import Random, SystemRandom
from types import SimpleNamespace
from unittest.mock import patch

from games.lobbies import bot_games

SEED_FILE = "deal-seed"


def seed_site(site, seed):
    """The site's next deals follow from this seed. Giving the same one again changes nothing."""
    draft = site.folder / f"{SEED_FILE}.draft"
    draft.write_text(seed, encoding="utf-8")
    draft.replace(site.folder / SEED_FILE)


def browser_script(seed):
    """Fixes a browser's share of every shuffle."""
    share = list(sha256(seed.encode()).digest()[:16])
    return f"crypto.getRandomValues = (bytes) => {{ bytes.set({share}); return bytes; }};"


def follow_seeds(folder):
    """Runs in the server, which deals at random until a test has seeded it."""
    file, streams = folder / SEED_FILE, defaultdict(dict)

    def dice(purpose):
        if not file.exists():
            return SystemRandom()
        seed = file.read_text(encoding="utf-8")
        return streams[seed].setdefault(purpose, Random(f"{seed} {purpose}"))

    def secrets_for(purpose):
        return SimpleNamespace(
            **vars(secrets) | {"token_hex": lambda size: dice(purpose).randbytes(size).hex()}
        )

    derive = bot_games._derive

    def derive_from_seed(purpose, ticket):
        """Every ticket of a test gives one secret, since how many were offered depends on timing."""
        is_seeded = purpose == "secret" and file.exists()
        return sha256(file.read_bytes()).hexdigest() if is_seeded else derive(purpose, ticket)

    patch("games.models.lobby.secrets", secrets_for("lobby")).start()
    patch("games.solo.daily.secrets", secrets_for("daily")).start()
    patch("games.tournaments.heats.SystemRandom", lambda: dice("heat")).start()
    patch("games.lobbies.bot_games._derive", derive_from_seed).start()
