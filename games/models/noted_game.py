from django.db import models
from django.utils import timezone

from accounts.models import User

from .group import PlayerGroup


class NotedGame(models.Model):
    """A game that a group played with real cards. All that is known of it is the finishing order."""

    group = models.ForeignKey(PlayerGroup, models.CASCADE, related_name="noted_games")
    noted_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    ended_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.group} {self.ended_at:%Y-%m-%d}"


class NotedPlace(models.Model):
    game = models.ForeignKey(NotedGame, models.CASCADE, related_name="places")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="noted_places")
    place = models.PositiveSmallIntegerField()
    points = models.FloatField()

    class Meta:
        default_permissions = ()
        ordering = ["place"]

    def __str__(self) -> str:
        return f"{self.place}. {self.user or ''}"
