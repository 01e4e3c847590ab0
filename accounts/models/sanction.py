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
