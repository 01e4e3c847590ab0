"""The moment at which the site last came back, as its processes agree on it. See ``live/outages.py``."""

import logging
import time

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
        """Say that this process was running at ``alive_at``, and learn of any outage that another has noted.

        The caller gives that time, since this may wait out a lock, during which the process served nobody.
        ``absence`` says why this process has just been away, if it has. That is an outage only if no other
        process was running meanwhile, or if it affected ``everyone`` all the same.
        """
        if absence:
            self._note_absence(absence, everyone)
        if settings.REDIS_URL:  # without Redis there is no other process
            Uptime.objects.update(alive_at=alive_at or time.time())
            self.back_at = Uptime.objects.get_or_create(pk=1)[0].back_at

    @transaction.atomic
    def _note_absence(self, absence: str, everyone: bool) -> None:
        row, _created = Uptime.objects.select_for_update().get_or_create(pk=1)
        now = time.time()  # once any wait for the lock is over
        if everyone or abs(now - row.alive_at) > HEARD_WITHIN or row.back_at > now:
            if self.back_at and abs(now - self.back_at) > 10:
                logger.info("Every turn's clock starts again, since %s", absence)
            row.back_at = now
            row.save(update_fields=["back_at"])
        self.back_at = row.back_at


uptime = UptimeRecord()
