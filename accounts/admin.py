"""The owner's lists. Users and sanctions are with moderation, in ``games.admin``."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from .links import absolute_url
from .models import BlockedWord, Invitation

admin.site.register(BlockedWord, search_fields=["word"], ordering=["word"])


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    def get_list_display(self, request: HttpRequest) -> list[Any]:
        @admin.display(description=_("link to send"))
        def link(invitation: Invitation) -> str:
            return format_html('<a href="{0}">{0}</a>', absolute_url(request, invitation.path))

        return ["__str__", "uses_left", link]
