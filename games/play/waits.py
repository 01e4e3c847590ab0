"""The changes that this process has received and not yet committed, so that no timeout overtakes one."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from games.errors import OUTAGE, LockedOut
from games.locking import is_lock_failure


class Waits:
    """Any thread may add to it. The ticker reads it."""

    def __init__(self) -> None:
        self.held_up: set[int] = set()  # games whose clock must start again, since a change could not get in
        self._arrivals: dict[object, tuple[int, float]] = {}  # a game's id and a Unix time, oldest first

    @contextmanager
    def for_game(self, game_id: int) -> Iterator[None]:
        """Enter it as a change arrives, and leave once that has been committed or has failed."""
        key = object()
        self._arrivals[key] = (game_id, time.time())
        try:
            yield
        except (*OUTAGE, LockedOut) as error:
            if isinstance(error, LockedOut) or is_lock_failure(error):
                self.held_up.add(game_id)
            raise
        finally:
            del self._arrivals[key]

    def earliest(self) -> dict[int, float]:
        """By game, when the change that has waited longest arrived."""
        return dict(reversed(self._arrivals.copy().values()))


waits = Waits()
