from django.db import models

from accounts.models import User

STARTING_MU, STARTING_SIGMA = 25.0, 25 / 3
STARTING_RATING = 1500
POINTS_PER_MU = 40
PROVISIONAL_UNDER = 10  # rated games


class Rated(models.Model):
    rated_games = models.PositiveIntegerField(default=0)
    mu = models.FloatField(default=STARTING_MU)
    sigma = models.FloatField(default=STARTING_SIGMA)

    class Meta:
        abstract = True

    @property
    def rating(self) -> int:
        return round(STARTING_RATING + POINTS_PER_MU * (self.mu - STARTING_MU))

    @property
    def is_provisional(self) -> bool:
        return self.rated_games < PROVISIONAL_UNDER


class Career(Rated):
    """A user's running totals and rating, written when a game ends."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True)
    games = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["-mu"], condition=models.Q(rated_games__gt=0), name="leaderboard")]

    def __str__(self) -> str:
        return f"{self.user}: {self.rating}"
