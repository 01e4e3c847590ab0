from django.db import models

from .game import Game


class StoredAnalysis(models.Model):
    """What ``games.analysis`` found in a finished game. Delete the rows to have games analysed again."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    compressed_json = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"analysis of #{self.pk}"
