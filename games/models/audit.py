from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class AuditEntry(models.Model):
    """What a moderator did. It holds names, not keys, since a database trigger refuses every change."""

    class Action(models.TextChoices):
        DISMISS = "dismiss", _("Dismiss the reports")
        HIDE = "hide", _("Hide the message")
        WARN = "warn", _("Warn")
        MUTE = "mute", _("Mute the player")
        BAN = "ban", _("Ban the player")
        RENAME = "rename", _("Reset the name")
        LIFT = "lift", _("Lift the sanctions")
        RESET_TITLE = "reset_title", _("Reset the title")
        RESET_GROUP = "reset_group", _("Reset the group’s name")
        RESET_EVENT = "reset_event", _("Reset the event’s name")
        END_EVENT = "end_event", _("End the event")
        CLOSE_LOBBY = "close_lobby", _("Close the lobby")
        END_GAME = "end_game", _("End the game")
        VOUCH = "vouch", _("Vouch for them")
        REVOKE_BOT = "revoke_bot", _("Revoke the bot")

    moderator = models.CharField(_("moderator"), max_length=60)
    # Widening this would make SQLite rebuild the table and drop its triggers, so keep each value short.
    action = models.CharField(_("action"), max_length=11, choices=Action)
    subject = models.CharField(_("subject"), max_length=300)
    reason = models.TextField(_("reason"))
    until = models.DateTimeField(_("until"), null=True, blank=True)
    created_at = models.DateTimeField(_("date"), default=timezone.now)

    class Meta:
        verbose_name = _("audit entry")
        verbose_name_plural = _("audit log")
        default_permissions = ["view"]

    def __str__(self) -> str:
        return f"{self.get_action_display()}: {self.subject}"
