from django.db import models
from django.urls import reverse

from .game import Game


class DailyDeal(models.Model):
    """One day's deal. The game in which the expert won it holds its seed, its rules and its seats."""

    day = models.DateField(unique=True)  # in the site's time zone
    expert_game = models.OneToOneField(Game, models.PROTECT, related_name="+")
    par = models.PositiveSmallIntegerField()  # the turns that the expert took

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.day.isoformat()

    def get_absolute_url(self) -> str:
        return reverse("daily_on", args=[self.day])


class DailyTry(models.Model):
    """One person's game of a daily deal. They hold its first seat."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="daily_try")
    deal = models.ForeignKey(DailyDeal, models.PROTECT, related_name="tries")
    on_the_day = models.BooleanField()  # dealt on the deal's own day, whenever it ended
    winning_turns = models.PositiveSmallIntegerField(null=True)  # None unless they have won

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"try #{self.pk}"
