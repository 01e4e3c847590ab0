from typing import Self, cast

from django.db import models
from django.utils.translation import gettext_lazy as _

from games.engine import Action
from games.engine.actions import Verb

from .game import Game


class MoveQuerySet(models.QuerySet["Move"]):
    def turns(self) -> Self:
        """One move for each turn: the play or pass that ended it."""
        return self.filter(verb__in=("play", "pass"))

    def actions(self) -> list[tuple[Action, "Move.By"]]:
        """In order, each with who made it."""
        rows = self.order_by("sequence").values_list(
            "seat", "verb", "cards", "suit", "announce", "target", "by"
        )
        return [
            (
                Action(seat, cast(Verb, verb), tuple(cards.split()), suit or None, announce, target),
                Move.By(by),
            )
            for seat, verb, cards, suit, announce, target, by in rows
        ]


class Move(models.Model):
    """One row of the append-only log. A draw does not say which cards came: the seed does."""

    class Verbs(models.TextChoices):
        PLAY = "play", _("Plays")
        DRAW = "draw", _("Draws")
        PASS = "pass", _("Passes")
        ANNOUNCE = "announce", _("Announcements")
        CATCH = "catch", _("Catches")

    class By(models.TextChoices):
        PLAYER = "player", _("the player")
        BOT = "bot", _("a bot")
        STAND_IN = "stand_in", _("a bot standing in")
        TIMEOUT = "timeout", _("the timer")
        COPIED = "copied", _("the original game")  # that a practice game starts from

    game = models.ForeignKey(
        Game, models.CASCADE, related_name="moves", db_index=False, verbose_name=_("game")
    )
    sequence = models.PositiveIntegerField(_("number"))  # from 0
    seat = models.PositiveSmallIntegerField(_("seat"))
    verb = models.CharField(_("kind"), max_length=8, choices=Verbs)
    cards = models.CharField(_("cards"), max_length=24, blank=True)  # separated by spaces
    suit = models.CharField(_("suit"), max_length=1, blank=True)
    announce = models.BooleanField(_("announced"), default=False)
    target = models.PositiveSmallIntegerField(_("seat caught"), null=True)
    by = models.CharField(_("made by"), max_length=8, choices=By)
    at = models.FloatField()  # Unix time

    objects = MoveQuerySet.as_manager()

    class Meta:
        verbose_name = _("move")
        verbose_name_plural = _("moves")
        constraints = [models.UniqueConstraint(fields=["game", "sequence"], name="one_move_a_number")]

    def __str__(self) -> str:
        return f"{self.sequence} {self.verb} {self.cards}".rstrip()
