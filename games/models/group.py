import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User

from .lobby import CODE_ALPHABET, SLUG_LENGTH, Lobby, makers_language, new_slug

GROUP_CODE_LENGTH = 8  # longer than a table's, since it lasts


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
    seats_moved = models.PositiveIntegerField(default=0)  # how often its past results have changed
    language = models.CharField(max_length=8, default=makers_language, blank=True)  # of its link's preview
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

    def replace_link(self) -> None:
        self.invite, self.code = new_slug(), new_group_code()

    def usual_table(self) -> Lobby:
        """An unsaved lobby with the usual rules."""
        return Lobby(public=False, **{name: getattr(self, name) for name in self.TABLE_OPTIONS})


class GroupMember(models.Model):
    group = models.ForeignKey(PlayerGroup, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="group_memberships", verbose_name=_("player"))
    is_organiser = models.BooleanField(_("organiser"), default=False)
    is_pushed_to = models.BooleanField(default=True, editable=False)  # by this group
    joined_at = models.DateTimeField(_("joined"), default=timezone.now)

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["group", "user"], name="one_membership_a_group")]

    def __str__(self) -> str:
        return str(self.user)


class Season(models.Model):
    """A season that has ended. It holds the games that ended after the one before it."""

    group = models.ForeignKey(PlayerGroup, models.CASCADE, related_name="past_seasons")
    ended_at = models.DateTimeField(default=timezone.now)
    champions = models.ManyToManyField(User, related_name="seasons_won")
    winning_points = models.FloatField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.group} {self.ended_at:%Y-%m-%d}"
