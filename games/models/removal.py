from django.db import models

from accounts.models import User

from .game import Seat
from .lobby import Lobby
from .place import AboutAPlace


class Removal(AboutAPlace):
    """Someone whom a host or an organiser has put out, and all that undoing it gives back."""

    user = models.ForeignKey(User, models.CASCADE, related_name="removals")
    seats = models.ManyToManyField(Seat, related_name="+")  # in games that were unfinished
    waiting_in = models.ManyToManyField(Lobby, related_name="+")
    # For a group: their membership, and the link and code that were replaced to keep them out.
    was_organiser = models.BooleanField(default=False)
    joined_at = models.DateTimeField(null=True)
    former_invite = models.TextField(blank=True)
    former_code = models.TextField(blank=True)

    class Meta(AboutAPlace.Meta):
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.user)
