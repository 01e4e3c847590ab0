"""A wall clock that all of a site's processes share, and that can be set without touching the machine's."""

import mmap
import struct
import time
from datetime import datetime
from math import inf
from pathlib import Path
from typing import NamedTuple

from django.utils import timezone

_OFFSET = struct.Struct("d")  # seconds ahead of the machine's clock
_SLACK = 10  # seconds, far less than any jump, for a process that is held up while it reads the clock


class _Setting(NamedTuple):
    since: float
    offset: float


class SiteClock:
    def __init__(self, path):
        self.path, self._settings = path, [_Setting(-inf, 0.0)]
        path.write_bytes(_OFFSET.pack(0))

    @property
    def prelude(self):
        return f"from tests.chaos.clock import follow; follow({str(self.path)!r})"

    def jump(self, seconds):
        self._settings.append(_Setting(time.time(), self._settings[-1].offset + seconds))
        with self.path.open("r+b") as file:
            file.write(_OFFSET.pack(self._settings[-1].offset))

    def true_times(self, readings, after):
        """When, by the machine's clock, the site's showed each of these readings in turn.

        A clock that is set back shows some times twice, so each is the first that follows the one before.
        """
        ends = [setting.since for setting in self._settings[1:]] + [inf]
        times = []
        for reading in readings:
            after = min(
                reading - offset
                for (since, offset), end in zip(self._settings, ends, strict=True)
                if max(since, after) - _SLACK <= reading - offset <= end + _SLACK
            )
            times.append(after)
        return times


def follow(path):
    """Run in a server, it makes ``time.time`` and ``timezone.now`` tell the site's time."""
    with Path(path).open("rb") as file:
        shared = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    machine_time = time.time
    time.time = lambda: machine_time() + _OFFSET.unpack(shared)[0]

    class SiteDatetime(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.fromtimestamp(time.time(), tz)

    timezone.datetime = SiteDatetime  # models hold ``timezone.now`` itself, as a default
