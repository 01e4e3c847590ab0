from datetime import timedelta
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User

from .game import Seat
from .lobby import SLUG_LENGTH, new_slug
from .place import AboutAPlace

CLAIM_LASTS = timedelta(days=1)  # long enough to reach the site's owner
UNDONE_WITHIN = timedelta(days=30)


class ClaimQuerySet(models.QuerySet["Claim"]):
    def waiting(self) -> Self:
        recent = self.filter(confirmed_at=None, created_at__gt=timezone.now() - CLAIM_LASTS)
        return recent.filter(person__is_guest=True)

    def undoable(self) -> Self:
        return self.filter(confirmed_at__gt=timezone.now() - UNDONE_WITHIN)


class Claim(AboutAPlace):
    """A browser says that it is ``person``, a guest, and wants their place. Its session holds the token."""

    token = models.CharField(max_length=SLUG_LENGTH, unique=True, default=new_slug)
    person = models.ForeignKey(User, models.CASCADE, related_name="claims", verbose_name=_("player"))
    # Emptied once that browser has the place, after which its token logs nobody in.
    digits = models.CharField(_("digits on their screen"), max_length=4)
    # The first to agree. If they play against that person, a second must agree too.
    first_voucher = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # The guest who gets the place, and whom that browser then becomes.
    newcomer = models.ForeignKey(User, models.CASCADE, null=True, related_name="claims_granted")
    created_at = models.DateTimeField(_("date"), default=timezone.now)
    confirmed_at = models.DateTimeField(null=True)
    # What undoing it gives back, even if the newcomer has given it up.
    seats = models.ManyToManyField(Seat, related_name="+")  # in games that were unfinished
    was_organiser = models.BooleanField(default=False)
    joined_at = models.DateTimeField(null=True)  # the group

    objects = ClaimQuerySet.as_manager()

    class Meta(AboutAPlace.Meta):
        verbose_name = _("request to be vouched for")
        verbose_name_plural = _("requests to be vouched for")
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.person} ({self.place})"

    @property
    def path(self) -> str:
        """Where the buttons of its notices post."""
        return reverse("answer_claim", args=[self.token])
