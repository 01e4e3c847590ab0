from typing import TypeAlias

from django.db import models

from .group import PlayerGroup
from .lobby import Lobby
from .tournament import Tournament

Place: TypeAlias = Lobby | PlayerGroup | Tournament  # something that people belong to


class AboutAPlace(models.Model):
    """A row that concerns exactly one lobby, group or event."""

    group = models.ForeignKey(PlayerGroup, models.CASCADE, null=True, related_name="%(class)ss")
    lobby = models.ForeignKey(Lobby, models.CASCADE, null=True, related_name="%(class)ss")
    tournament = models.ForeignKey(Tournament, models.CASCADE, null=True, related_name="%(class)ss")

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(
                condition=models.Q(group__isnull=False, lobby=None, tournament=None)
                | models.Q(group=None, lobby__isnull=False, tournament=None)
                | models.Q(group=None, lobby=None, tournament__isnull=False),
                name="%(class)s_is_about_one_place",
            )
        ]

    @property
    def place(self) -> Place:
        place = self.group or self.lobby or self.tournament
        assert place
        return place
