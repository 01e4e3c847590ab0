from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from accounts.models import Notice, User
from accounts.models.user import NAME_LENGTH
from games.engine import HouseRules

from .group import GROUP_CODE_LENGTH, PlayerGroup, new_group_code
from .lobby import SLUG_LENGTH, makers_language, new_slug
from .scheduled import NoticeKinds, Scheduled


class Tournament(Scheduled):
    """What the site calls an event. In each of its heats, every entrant plays one game."""

    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting to start")
        PLAYING = "playing", _("In progress")
        BREAK = "break", _("Between two heats")
        FINISHED = "finished", pgettext_lazy("an event", "Finished")

    NOTICES = NoticeKinds(Notice.Kind.EVENT_MOVED, Notice.Kind.CANCELLED, Notice.Kind.EVENT_SOON)
    UNDER_WAY = (Status.PLAYING, Status.BREAK)
    LONGEST_GAP = 4  # seconds in ``checked_at``; a longer one means an outage, or that the clock was set

    slug = models.CharField(max_length=SLUG_LENGTH, unique=True, default=new_slug, editable=False)
    code = models.CharField(max_length=GROUP_CODE_LENGTH, unique=True, default=new_group_code, editable=False)
    name = models.CharField(_("name"), max_length=40, blank=True)
    organiser = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="tournaments", verbose_name=_("organiser")
    )
    group = models.ForeignKey(PlayerGroup, models.SET_NULL, null=True, related_name="tournaments")
    public = models.BooleanField(_("public"), default=False)
    rules = models.JSONField(_("house rules"), default=dict)
    turn_seconds = models.PositiveSmallIntegerField(_("seconds a turn"), default=30)
    phrases_only = models.BooleanField(_("one-tap phrases only"), default=False)
    heats = models.PositiveSmallIntegerField(_("games for each person"), default=4)
    game_seconds = models.PositiveIntegerField(default=600)

    status = models.CharField(
        _("status"), max_length=8, choices=Status, default=Status.WAITING, db_index=True
    )
    heat = models.PositiveSmallIntegerField(default=0)  # the latest that was dealt, from 1
    # Unix times. ``live/outages.py`` explains how they survive an outage.
    deadline = models.FloatField(default=0)  # of the heat or the break
    paused_at = models.FloatField(null=True)
    checked_at = models.FloatField(default=0)
    language = models.CharField(max_length=8, default=makers_language, blank=True)  # of its link's preview
    created_at = models.DateTimeField(_("created"), default=timezone.now)

    TABLE_OPTIONS = (
        "public",
        "group_id",
        "rules",
        "turn_seconds",
        "phrases_only",
    )  # also fields of ``Lobby``

    class Meta:
        verbose_name = _("event")
        verbose_name_plural = _("events")

    def __str__(self) -> str:
        return self.name or gettext("Event")

    def get_absolute_url(self) -> str:
        return reverse("tournament", args=[self.slug])

    def people_coming(self) -> set[int]:
        entrants = self.entries.filter(removed=False, withdrawn=False).values_list("user", flat=True)
        return set(filter(None, [self.organiser_id, *entrants]))

    def notice_fields(self) -> dict[str, str | int | None]:
        return {"subject": self.name, "group_id": self.group_id}

    @classmethod
    def upcoming_public(cls) -> "models.QuerySet[Tournament]":
        """Soonest first, beginning with any that is under way."""
        return cls.objects.filter(public=True, ended_at=None, starts_at__isnull=False).order_by("starts_at")

    @property
    def is_over(self) -> bool:
        return self.status == self.Status.FINISHED

    @property
    def is_cancelled(self) -> bool:
        return self.is_over and not self.heat

    @property
    def house_rules(self) -> HouseRules:
        return HouseRules(**self.rules)

    def seconds_left(self, now: float) -> float:
        return self.deadline - (self.paused_at or now)

    def has_missed_time(self, now: float) -> bool:
        return self.status in self.UNDER_WAY and abs(now - self.checked_at) > self.LONGEST_GAP

    def give_back_missed_time(self, now: float) -> None:
        if self.has_missed_time(now):
            self.deadline += now - self.checked_at
            self.paused_at = self.paused_at and self.paused_at + now - self.checked_at
        self.checked_at = now


class Entry(models.Model):
    """One person in an event. Their seats point to it, so their results outlast a change of device."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entries", db_index=False)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="entries")
    name = models.CharField(
        max_length=NAME_LENGTH, blank=True
    )  # distinct in the event; the organiser's to change
    withdrawn = models.BooleanField(default=False)  # by choice, or for having missed a whole heat
    removed = models.BooleanField(default=False)
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["tournament", "user"], name="one_entry_an_event")]

    def __str__(self) -> str:
        return self.name or gettext("Anonymous")

    @property
    def is_playing(self) -> bool:
        """Whether the next heat would seat them, be they here or not."""
        return self.user is not None and not (self.withdrawn or self.removed or self.user.is_banned)

    @property
    def is_present(self) -> bool:
        return self.is_playing and self.user is not None and self.user.is_here
