"""Each connection is an open file, and a process usually starts with leave to open only 1,024."""

import logging
import resource
from contextlib import suppress
from typing import Any

from twisted.logger import formatEvent, globalLogPublisher

from .logs import warn_seldom

MOST_ON_MACOS = 10_240  # where the hard limit is given as infinite, yet cannot be had

logger = logging.getLogger(__name__)


def raise_limit_and_watch() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = max(soft, MOST_ON_MACOS) if hard == resource.RLIM_INFINITY else hard
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    observer: Any = _warn_if_out_of_files
    globalLogPublisher.addObserver(observer)


def _warn_if_out_of_files(event: dict[str, Any]) -> None:
    """Twisted says so only in its own log, which Daphne throws away."""
    text = formatEvent(event)
    if "EMFILE" in text:
        warn_seldom(
            logger,
            "People are being turned away: this process has reached its limit of %d open files. "
            "Raise it with LimitNOFILE or ulimit -Hn, or add a process",
            resource.getrlimit(resource.RLIMIT_NOFILE)[0],
        )
    elif "ENFILE" in text:
        warn_seldom(logger, "People are being turned away: the whole system has run out of open files")
