from datetime import UTC, datetime
from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from .user import User

FOR_GOOD = datetime(9000, 1, 1, tzinfo=UTC)


class SanctionQuerySet(models.QuerySet["Sanction"]):
    def in_force(self) -> Self:
        return self.filter(until__gt=timezone.now(), lifted_at=None)


class Sanction(models.Model):
    class Kind(models.TextChoices):
        WARNING = "warning", _("Warning")
        MUTE = "mute", _("Mute")
        BAN = "ban", _("Ban")
        RENAME = "rename", _("Name reset")

    user = models.ForeignKey(User, models.CASCADE, related_name="sanctions", verbose_name=_("player"))
    kind = models.CharField(_("kind"), max_length=7, choices=Kind)
    reason = models.TextField(_("reason"))
    created_at = models.DateTimeField(_("date"), default=timezone.now)
    until = models.DateTimeField(_("until"), null=True, blank=True)  # mutes and bans only
    lifted_at = models.DateTimeField(_("lifted"), null=True, blank=True)
    # Folded, for a name reset. Nobody can take that handle again, and its owner can still log in with it.
    former_name = models.TextField(null=True, db_index=True, editable=False)  # noqa: DJ001
    former_display_name = models.TextField(blank=True, editable=False)  # which this person cannot take again

    objects = SanctionQuerySet.as_manager()

    class Meta:
        verbose_name = _("sanction")
        verbose_name_plural = _("sanctions")

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.user}"

    @property
    def is_for_good(self) -> bool:
        return self.until == FOR_GOOD


class Notice(models.Model):
    """Something that a user has to be told. It is shown on every page until dismissed."""

    class Kind(models.TextChoices):
        SANCTIONED = "sanctioned"
        LIFTED = "lifted"
        REPORT_HANDLED = "report_handled"
        MESSAGE_HIDDEN = "message_hidden"
        TITLE_RESET = "title_reset"
        REMOVED = "removed"  # from a lobby, a group or an event
        LET_BACK_IN = "let_back_in"
        SEAT_FREED = "seat_freed"  # at a public table or event, after a long absence
        GAME_STARTED = "game_started"  # and they are not at its table
        MISSED_HEAT = "missed_heat"  # so they sit out the next
        EVENT_MOVED = "event_moved"
        CANCELLED = "cancelled"  # an event
        TABLE_OPENED = "table_opened"  # in one of their groups
        ASKS_TO_JOIN = "asks_to_join"  # someone has scanned a display's QR code
        DEVICE_ADDED = "device_added"  # to their own
        NEW_DEVICE = "new_device"  # someone asks them to vouch
        VOUCHED_FOR = "vouched_for"  # someone else's place has moved to a new device
        PLACE_MOVED = "place_moved"  # their own has
        TAKEN_BACK = "taken_back"  # the old device has undone that
        NOW_ORGANISER = "now_organiser"
        DISPLAY_ADDED = "display_added"
        GROUP_RESET = "group_reset"  # a moderator removed the name that they gave a group or an event

    # These lose their point within the hour.
    PASSING = (Kind.TABLE_OPENED, Kind.ASKS_TO_JOIN, Kind.DISPLAY_ADDED, Kind.LET_BACK_IN)

    user = models.ForeignKey(User, models.CASCADE, related_name="notices")
    kind = models.CharField(max_length=14, choices=Kind)
    sanction = models.ForeignKey(Sanction, models.CASCADE, null=True, blank=True, related_name="+")
    reason = models.TextField(blank=True)  # a moderator's
    path = models.CharField(max_length=100, blank=True)  # of what it is about
    subject = models.CharField(max_length=40, blank=True)  # the name of that group or person
    by = models.CharField(max_length=64, blank=True)  # the names of those who vouched
    moment = models.DateTimeField(null=True, blank=True)  # an event's start
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.kind


def apply_sanctions(user: User) -> None:
    """Store on the user when the mutes and bans now in force will end."""
    ends = dict(
        Sanction.objects.in_force().filter(user=user).values_list("kind").annotate(models.Max("until"))
    )
    user.muted_until, user.banned_until = ends.get(Sanction.Kind.MUTE), ends.get(Sanction.Kind.BAN)
    user.save(update_fields=["muted_until", "banned_until"])


def copy_sanctions(source: User, target: User) -> None:
    """Changing device ends no mute or ban."""
    for sanction in Sanction.objects.in_force().filter(user=source):
        target.sanctions.get_or_create(kind=sanction.kind, reason=sanction.reason, until=sanction.until)
    apply_sanctions(target)
