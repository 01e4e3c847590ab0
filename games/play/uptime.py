"""Nobody loses time on their turn to the site being away.

The end of an outage is one stored moment. No game is rewritten then: each takes that moment into account at
its next change, through ``clocks.forgive``.
"""

import logging
import time
from contextlib import nullcontext

from django.conf import settings
from django.db import transaction

from games.models import Uptime

HEARD_WITHIN = 1.5  # seconds; a process that is running writes ``alive_at`` more often than this
logger = logging.getLogger(__name__)


class UptimeRecord:
    """This process's copy of ``Uptime.back_at``. Its ticker keeps it current."""

    def __init__(self) -> None:
        self.back_at = 0.0

    def update(self, absence: str = "", everyone: bool = False, alive_at: float = 0) -> None:
        """Say that this process is running, and learn of any outage that another has noted.

        ``absence`` says why this process has just been away, if it has. That is an outage only if no other
        process was running meanwhile, or if it affected ``everyone`` all the same. ``alive_at`` is when the caller
        asked: a heartbeat that has waited out a lock must not say that the process ran meanwhile.
        """
        if not (absence or settings.REDIS_URL):  # without Redis there is no other process
            return
        # After an absence the lock comes first, so that the time is read once any wait for it is over.
        rows = Uptime.objects.select_for_update() if absence else Uptime.objects.all()
        with transaction.atomic() if absence else nullcontext():
            row, _created = rows.get_or_create(pk=1)
            now, changes = time.time(), {}
            if absence and (everyone or abs(now - row.alive_at) > HEARD_WITHIN or row.back_at > now):
                if self.back_at and abs(now - self.back_at) > 10:
                    logger.info("Every turn's clock starts again, since %s", absence)
                changes["back_at"] = row.back_at = now
            if settings.REDIS_URL:
                changes["alive_at"] = alive_at or now
            if changes:
                Uptime.objects.filter(pk=1).update(**changes)
        self.back_at = row.back_at


uptime = UptimeRecord()
