import secrets
from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.presence import awaited_since
from games.engine import HouseRules
from games.engine.state import MAX_PLAYERS, MIN_PLAYERS

from .program import LABEL_LENGTH, Program

# No vowels, so that no word appears, and nothing that reads as something else (0 and O, 5 and S).
CODE_ALPHABET = "CDFHJKLMNPRTVWX234679"
CODE_LENGTH = 6
SLUG_LENGTH = 16
REMATCH_KEPT_FOR = timedelta(minutes=2)


def makers_language() -> str:
    return get_language() or ""


def new_slug() -> str:
    return secrets.token_urlsafe(12)


def new_secret() -> str:
    return secrets.token_hex(32)


class LobbyQuerySet(models.QuerySet["Lobby"]):
    def listed(self) -> Self:
        """Open to strangers. A rematch is not, at first: its seats are kept for the same group."""
        now = timezone.now()
        on_call = models.Exists(Member.objects.filter(lobby=models.OuterRef("pk"), on_call_until__gt=now))
        alive = self.filter(
            models.Q(seen_at__gt=awaited_since(now)) | on_call, status=Lobby.Status.OPEN, public=True
        )
        return alive.exclude(is_rematch=True, created_at__gt=now - REMATCH_KEPT_FOR)

    def in_run(self, run_id: int) -> Self:
        return self.filter(models.Q(pk=run_id) | models.Q(first_of_run=run_id))

    def unfinished(self) -> Self:
        """Open, or with a game that is not over."""
        started = models.Q(status=Lobby.Status.STARTED, game__ended_at=None)
        return self.filter(models.Q(status=Lobby.Status.OPEN) | started)

    def watched(self) -> Self:
        """Those that a page may be showing: unfinished, or with a player who has lingered after the game."""
        return self.filter(models.Q(pk__in=self.unfinished()) | models.Q(seen_at__gt=awaited_since()))


class Lobby(models.Model):
    """Where people gather. It lives on through its game, as the home of the chat and the invite link."""

    class Status(models.TextChoices):
        OPEN = "open", _("Open")
        STARTED = "started", _("Started")
        CLOSED = "closed", _("Closed")

    class Change(models.TextChoices):
        """What those waiting are told has last changed."""

        HOST = "host"
        OPTIONS = "options"

    slug = models.CharField(
        _("identifier"), max_length=SLUG_LENGTH, unique=True, default=new_slug, editable=False
    )
    code = models.CharField(max_length=CODE_LENGTH, unique=True, null=True, editable=False)  # noqa: DJ001
    title = models.CharField(_("title"), max_length=40, blank=True)
    title_author = models.ForeignKey(User, models.SET_NULL, null=True, editable=False, related_name="+")
    host = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", verbose_name=_("host"))
    public = models.BooleanField(_("public"), default=True)
    size = models.PositiveSmallIntegerField(_("seats"), default=4)
    rules = models.JSONField(_("house rules"), default=dict)
    turn_seconds = models.PositiveSmallIntegerField(_("seconds a turn"), null=True, blank=True)
    phrases_only = models.BooleanField(_("one-tap phrases only"), default=False)
    is_rematch = models.BooleanField(default=False)
    is_quick = models.BooleanField(default=False)  # opened by Quick game
    starts_at = models.DateTimeField(null=True, editable=False)  # the end of a full Quick game's countdown
    due_at = models.DateTimeField(default=timezone.now, editable=False)  # its next review, while it is open
    anyone_may_start = models.BooleanField(default=False)  # the host is away, or has kept people waiting
    last_change = models.CharField(max_length=7, choices=Change, blank=True)
    status = models.CharField(_("status"), max_length=7, choices=Status, default=Status.OPEN)
    revision = models.PositiveIntegerField(default=0)
    secret = models.CharField(max_length=64, default=new_secret, editable=False)
    rematch = models.OneToOneField("self", models.SET_NULL, null=True, blank=True, related_name="+")
    # For a rematch, the lobby from which the run of rematches began.
    first_of_run = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="+")
    # The lobby in which its players gathered, if they were too many for one table.
    split_from = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="+")
    group = models.ForeignKey(
        "PlayerGroup", models.SET_NULL, null=True, editable=False, related_name="lobbies"
    )
    adopted = models.BooleanField(default=False)  # its game was played before its group existed
    tournament = models.ForeignKey(
        "Tournament", models.PROTECT, null=True, editable=False, related_name="lobbies"
    )
    heat = models.PositiveSmallIntegerField(default=0)  # of that event
    added_seconds = models.PositiveIntegerField(
        default=0
    )  # after the heat's time, for slow play at this table
    expected_minutes = models.PositiveSmallIntegerField(default=0)  # of a practice game, from where it begins
    language = models.CharField(max_length=8, default=makers_language, blank=True)  # of its link's preview
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    seen_at = models.DateTimeField(_("last seen"), default=timezone.now)  # when a player last had it open

    objects = LobbyQuerySet.as_manager()

    # What the host chooses, besides the number of seats. A rematch keeps them all.
    OPTIONS = ("title", "title_author_id", "public", "rules", "turn_seconds", "phrases_only")

    class Meta:
        verbose_name = _("lobby")
        verbose_name_plural = _("lobbies")
        indexes = [models.Index(fields=["status", "seen_at"])]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(size__range=(MIN_PLAYERS, MAX_PLAYERS)), name="lobby_seats_3_to_6"
            ),
            models.CheckConstraint(
                condition=models.Q(public=False) | models.Q(turn_seconds__isnull=False),
                name="public_lobby_has_a_timer",
            ),
        ]

    def __str__(self) -> str:
        return self.title or f"#{self.pk}"  # not its slug, which is the invitation to it

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.slug])

    @property
    def run_id(self) -> int:
        """The same for a lobby and all the rematches that follow from it."""
        return self.first_of_run_id or self.pk

    @property
    def house_rules(self) -> HouseRules:
        return HouseRules(**self.rules)


class Member(models.Model):
    """A person or a bot waiting in an open lobby."""

    lobby = models.ForeignKey(Lobby, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="memberships")
    bot = models.CharField(max_length=6, blank=True)  # its level
    bot_name = models.CharField(max_length=LABEL_LENGTH, blank=True)
    program = models.ForeignKey(Program, models.CASCADE, null=True, related_name="memberships")
    contribution = models.CharField(max_length=32, blank=True)  # the browser's share of the shuffle
    position = models.PositiveSmallIntegerField(default=0)  # its row, which stays when others leave
    joined_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)  # when they last had the lobby open
    away = models.BooleanField(default=False)  # that is a while ago
    on_call_until = models.DateTimeField(null=True)  # they play bots, and are called if someone comes
    shared_device = models.CharField(max_length=SLUG_LENGTH, blank=True)  # the same for two who share one

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["lobby", "user"], name="one_place_a_lobby")]

    def __str__(self) -> str:
        return str(self.user or self.bot_name)

    def is_on_call(self, now: datetime) -> bool:
        return self.on_call_until is not None and self.on_call_until > now
