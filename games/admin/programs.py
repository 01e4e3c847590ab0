from django.contrib import admin

from games.models import AuditEntry, Program
from games.moderation import actions

from .base import ReadOnlyAdmin, action_with_reason


@admin.register(Program)
class ProgramAdmin(ReadOnlyAdmin):
    list_display = fields = ("name", "owner", "created_at", "seen_at")
    list_select_related = ["owner"]
    search_fields = ["name"]
    person_field = "owner"
    actions = [action_with_reason(actions.revoke_bot, AuditEntry.Action.REVOKE_BOT.label)]
