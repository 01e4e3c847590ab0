from hashlib import sha256
from typing import TYPE_CHECKING, Any, Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.models.user import NAME_LENGTH
from accounts.presence import here_since

from .career import Rated

if TYPE_CHECKING:
    from .lobby import Lobby

API_LEVEL = "api"  # stands for the level on a program's seat, so that scores count it among the bots
LABEL_LENGTH = 2 * NAME_LENGTH + 3
TURN_SECONDS = 30  # a program's time for a turn, at a table with no timer


def token_digest(token: str) -> str:
    """A token is 256 random bits, so a fast hash is enough."""
    return sha256(token.encode()).hexdigest()


class ProgramQuerySet(models.QuerySet["Program"]):
    def allowed(self) -> Self:
        """Those whose owner may use the site."""
        active = self.filter(owner__is_active=True).select_related("owner")
        return active.exclude(owner__banned_until__gt=timezone.now())

    def online(self) -> Self:
        return self.allowed().filter(seen_at__gt=here_since())


class Program(Rated):
    """Somebody's own bot, which plays through the API. It is no user, so it can open no page."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="programs", verbose_name=_("owner"))
    name = models.CharField(_("name"), max_length=NAME_LENGTH)
    token_digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(_("created"), default=timezone.now)
    seen_at = models.DateTimeField(_("last seen"), null=True, db_index=True)  # with a stream open
    removed_from: "models.ManyToManyField[Lobby, Any]" = models.ManyToManyField(
        "Lobby", related_name="+", editable=False
    )

    objects = ProgramQuerySet.as_manager()

    class Meta:
        verbose_name = _("programmed bot")
        verbose_name_plural = _("programmed bots")
        constraints = [models.UniqueConstraint(fields=["owner", "name"], name="one_program_a_name")]

    def __str__(self) -> str:
        """Its label wherever it plays. Seats keep a copy."""
        return f"{self.owner.username} / {self.name}"

    @property
    def is_online(self) -> bool:
        return self.seen_at is not None and self.seen_at > here_since()
