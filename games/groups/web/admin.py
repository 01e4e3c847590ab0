"""Groups of players. Nothing here shows a group's link, code or call link."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.admin.base import ReadOnlyAdmin, action_with_reason, named
from games.models import AuditEntry, GroupMember, PlayerGroup
from games.moderation import actions


class MemberInline(admin.TabularInline):  # type: ignore[type-arg]
    model = GroupMember
    fields = ["user", "is_organiser", "joined_at"]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True


@admin.register(PlayerGroup)
class PlayerGroupAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "size", "created_at"]
    fields = ["name", "rules", "created_at"]
    search_fields = ["name"]
    search_help_text = _("Search by the name of a group or of one of its members.")
    inlines = [MemberInline]
    actions = [action_with_reason(actions.reset_group_name, AuditEntry.Action.RESET_GROUP.label)]

    def get_queryset(self, request: HttpRequest) -> QuerySet[PlayerGroup]:
        return PlayerGroup.objects.order_by("-pk").annotate(size=Count("members"))

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        found, _has_duplicates = super().get_search_results(request, queryset, search_term)
        joined = GroupMember.objects.filter(named("user", search_term)).values("group")
        return found | queryset.filter(pk__in=joined), False

    @admin.display(description=_("members"))
    def size(self, group: Any) -> int:
        return int(group.size)
