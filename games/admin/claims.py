"""Guests who wait to be vouched for. Only the site's owner sees them, and is their last resort."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games import access
from games.models import AuditEntry, Claim
from games.moderation import actions

from .base import ReadOnlyAdmin, action_with_reason
from .people import groups_of


@admin.register(Claim)
class ClaimAdmin(ReadOnlyAdmin):
    list_display = ["person", "asks_for", "their_groups", "digits", "created_at"]
    list_display_links = None
    fields = ["person", "digits", "created_at"]
    actions = [action_with_reason(actions.vouch, AuditEntry.Action.VOUCH.label)]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Claim]:
        waiting = Claim.objects.waiting().select_related("person", "group", "lobby", "tournament")
        return waiting.prefetch_related("person__group_memberships__group").order_by("-pk")

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return access.is_owner(request.user)

    @admin.display(description=_("asks for their place in"))
    def asks_for(self, claim: Claim) -> str:
        return str(claim.place)

    @admin.display(description=_("groups of players"))
    def their_groups(self, claim: Claim) -> str:
        return groups_of(claim.person)
