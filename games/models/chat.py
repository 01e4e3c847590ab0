from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User

from .lobby import Lobby

MESSAGE_LENGTH = 200


class ChatMessage(models.Model):
    class Phrase(models.TextChoices):
        HELLO = "hello", _("Hello!")
        GOOD_LUCK = "good_luck", _("Good luck!")
        WELL_PLAYED = "well_played", _("Well played!")
        OUCH = "ouch", _("Ouch!")
        SORRY = "sorry", _("Sorry!")
        ONE_MOMENT = "one_moment", _("One moment…")
        THANKS = "thanks", _("Thanks!")
        GOOD_GAME = "good_game", _("Good game!")

    lobby = models.ForeignKey(Lobby, models.CASCADE, related_name="messages", verbose_name=_("lobby"))
    author = models.ForeignKey(User, models.CASCADE, related_name="messages", verbose_name=_("author"))
    text = models.CharField(_("text"), max_length=MESSAGE_LENGTH, blank=True)
    phrase = models.CharField(_("phrase"), max_length=12, choices=Phrase, blank=True)
    hidden = models.BooleanField(_("hidden"), default=False)
    created_at = models.DateTimeField(_("date"), default=timezone.now, db_index=True)

    class Meta:
        verbose_name = _("chat message")
        verbose_name_plural = _("chat messages")

    def __str__(self) -> str:
        return self.text or self.get_phrase_display()
