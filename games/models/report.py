from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User

from .chat import ChatMessage
from .group import PlayerGroup
from .lobby import Lobby
from .tournament import Tournament


class Report(models.Model):
    """``accused_name``, ``title`` and ``evidence`` are copies, which outlive the message and the account."""

    class About(models.TextChoices):
        MESSAGE = "message", _("A message")
        NAME = "name", _("Their name")
        TITLE = "title", _("The table’s title")
        GROUP = "group", _("The group’s name")
        EVENT = "event", _("The event’s name")
        CONDUCT = "conduct", _("Their conduct")

    reporter = models.ForeignKey(
        User, models.SET_NULL, null=True, related_name="+", verbose_name=_("reporter")
    )
    accused = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    accused_name = models.CharField(_("player"), max_length=63)  # see User.full_label
    about = models.CharField(_("about"), max_length=7, choices=About)
    reason = models.CharField(_("reason"), max_length=500)
    message = models.ForeignKey(ChatMessage, models.SET_NULL, null=True, blank=True, related_name="+")
    lobby = models.ForeignKey(Lobby, models.SET_NULL, null=True, blank=True, related_name="+")
    group = models.ForeignKey(PlayerGroup, models.SET_NULL, null=True, blank=True, related_name="+")
    tournament = models.ForeignKey(Tournament, models.SET_NULL, null=True, blank=True, related_name="+")
    title = models.CharField(_("title"), max_length=40, blank=True)  # of that lobby, group or event
    evidence = models.JSONField(default=list)  # the chat around it: author, text, at, reported
    created_at = models.DateTimeField(_("date"), default=timezone.now)
    handled_at = models.DateTimeField(_("handled"), null=True, blank=True, db_index=True)

    class Meta:
        verbose_name = _("report")
        verbose_name_plural = _("reports")
        permissions = [("moderate", "Can act on reports, players, messages, lobbies and games")]

    def __str__(self) -> str:
        return f"{self.accused_name}: {self.get_about_display()}"
