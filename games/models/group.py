import secrets
from datetime import timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User

from .lobby import CODE_ALPHABET, SLUG_LENGTH, Lobby, new_slug

GROUP_CODE_LENGTH = 8  # longer than a table's, since it lasts
HERE_WITHIN = timedelta(seconds=90)  # an open page raises ``User.last_seen`` at least every minute


def new_group_code() -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _letter in range(GROUP_CODE_LENGTH))


class PlayerGroup(models.Model):
    """People who play together again and again. Its tables are lobbies, and its score is read from seats."""

    name = models.CharField(_("name"), max_length=40, blank=True)
    name_author = models.ForeignKey(User, models.SET_NULL, null=True, editable=False, related_name="+")
    invite = models.CharField(max_length=SLUG_LENGTH, default=new_slug, editable=False)  # the link's secret
    code = models.CharField(max_length=GROUP_CODE_LENGTH, unique=True, default=new_group_code, editable=False)
    call_link = models.URLField(blank=True)
    rules = models.JSONField(_("house rules"), default=dict)
    turn_seconds = models.PositiveSmallIntegerField(_("seconds a turn"), null=True, blank=True)
    phrases_only = models.BooleanField(_("one-tap phrases only"), default=False)
    removed = models.ManyToManyField(User, related_name="+", blank=True)
    seats_moved = models.PositiveIntegerField(default=0)  # how often its games' seats have changed hands
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    # The usual rules, which are also fields of ``Lobby``.
    TABLE_OPTIONS = ("rules", "turn_seconds", "phrases_only")

    class Meta:
        verbose_name = _("group of players")
        verbose_name_plural = _("groups of players")

    def __str__(self) -> str:
        return self.name or gettext("Our group")

    def get_absolute_url(self) -> str:
        """It lets in only members, and outlasts a replaced link."""
        return reverse("group_by_id", args=[self.pk])

    @property
    def invitation_path(self) -> str:
        return reverse("group", args=[self.pk, self.invite])

    def usual_table(self) -> Lobby:
        """An unsaved lobby with the usual rules."""
        return Lobby(public=False, **{name: getattr(self, name) for name in self.TABLE_OPTIONS})


class GroupMember(models.Model):
    group = models.ForeignKey(PlayerGroup, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="group_memberships", verbose_name=_("player"))
    is_organiser = models.BooleanField(_("organiser"), default=False)
    # The site made them an organiser, or someone whom it had. Nobody chose to trust them.
    role_inherited = models.BooleanField(default=False)
    joined_at = models.DateTimeField(_("joined"), default=timezone.now)

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["group", "user"], name="one_membership_a_group")]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def is_here(self) -> bool:
        """Whether they have a page of the site open."""
        return timezone.now() - self.user.last_seen < HERE_WITHIN


class Season(models.Model):
    """A season that has ended. It holds the games that ended after the one before it."""

    group = models.ForeignKey(PlayerGroup, models.CASCADE, related_name="past_seasons")
    ended_at = models.DateTimeField(default=timezone.now)
    # Kept so that the runner-up does not inherit the title of a champion who deletes their account.
    winning_points = models.FloatField()
    left_before_end = models.JSONField(default=list)  # user ids of those who played but could not win it

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.group} {self.ended_at:%Y-%m-%d}"


class DeviceRequest(models.Model):
    """``user``, on a new device, says that they are ``member``. An organiser confirms it with the digits."""

    member = models.ForeignKey(GroupMember, models.CASCADE, related_name="device_requests")
    user = models.ForeignKey(User, models.CASCADE, related_name="device_requests")
    digits = models.CharField(max_length=4)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.member)
