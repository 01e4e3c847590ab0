from datetime import datetime, timedelta
from typing import ClassVar, NamedTuple

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice
from accounts.time_zones import zone_named


class NoticeKinds(NamedTuple):
    moved: Notice.Kind
    cancelled: Notice.Kind
    soon: Notice.Kind


class Scheduled(models.Model):
    """An event or a game night. One that is weekly makes a row for the next week when it is over."""

    NOTICES: ClassVar[NoticeKinds]

    starts_at = models.DateTimeField(_("start"), null=True)  # None until an event's organiser says so
    weekly = models.BooleanField(_("every week"), default=False)
    time_zone = models.CharField(max_length=64, blank=True)  # whose clock it keeps, if not the site's
    sequence = models.PositiveIntegerField(default=0)  # how often its calendar entry has changed
    reminded = models.BooleanField(default=False)  # its people have been told that it starts soon
    ended_at = models.DateTimeField(_("ended"), null=True)

    class Meta:
        abstract = True

    def get_absolute_url(self) -> str:
        raise NotImplementedError

    def people_coming(self) -> set[int]:
        raise NotImplementedError

    def notice_fields(self) -> dict[str, str | int | None]:
        """What a notice calls it, and the group that such a notice comes from, if any."""
        raise NotImplementedError

    @property
    def local_start(self) -> datetime:
        assert self.starts_at
        return timezone.localtime(self.starts_at, zone_named(self.time_zone))

    def next_weekly_start(self) -> datetime:
        """At the same hour on the wall, whatever the clocks do in between."""
        start = self.local_start + timedelta(weeks=1)
        while start < timezone.now():
            start += timedelta(weeks=1)
        return start
