from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from accounts.models.invitation import new_token

from .game import Seat


class SeatLink(models.Model):
    """A one-use way back to a guest's seat from another browser."""

    seat = models.OneToOneField(Seat, models.CASCADE, related_name="+")
    token = models.CharField(max_length=22, unique=True, default=new_token)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.seat)

    @property
    def path(self) -> str:
        return reverse("seat_link", args=[self.token])


class SeatClaim(models.Model):
    """A guest whose seat was moved away by a link, and who may take it back."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="claims")
    user = models.ForeignKey(User, models.CASCADE, related_name="seat_claims")

    def __str__(self) -> str:
        return str(self.user)
