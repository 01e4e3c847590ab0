import logging
import re
import time

REPEAT_AFTER = 600  # seconds

_SECRETS = re.compile(
    "|".join(
        [
            # Links that let their holder in: to a private table, a seat, a group, an event or an account.
            r"(/(?:table|seat|groups/\d+|events(?:/place)?|tv/ask|device|claims)/)[^/\s'\"]+",
            r"(/(?:invitation|confirm-email|reset/key)/)[^/\s'\"]+",
            r"(/\?)[^\s'\"]+",
            # A password in a URL.
            r"(://[^:/@\s]*:)[^/\s]+(?=@)",
            # PostgreSQL quotes the row or statement that failed, which may hold a seed and every hand.
            r"^((?:DETAIL|CONTEXT|LINE \d+): ).*",
        ]
    ),
    re.MULTILINE,
)
_quiet_until: dict[str, float] = {}


class DiscreetFormatter(logging.Formatter):
    """Works on the finished text, since Django, Daphne and tracebacks all quote what they were given."""

    def format(self, record: logging.LogRecord) -> str:
        return _SECRETS.sub(lambda found: "".join(found.groups("")) + "***", super().format(record))


def warn_seldom(logger: logging.Logger, message: str, *args: object) -> None:
    """For a fault that every request meets, and that would otherwise fill the log."""
    if (now := time.monotonic()) >= _quiet_until.get(message, now):
        _quiet_until[message] = now + REPEAT_AFTER
        logger.warning(message, *args)
