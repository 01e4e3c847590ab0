"""The owner's lists. Users and sanctions are with moderation, in ``games.admin``."""

from django.conf import settings
from django.contrib import admin
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from .models import BlockedWord, Invitation

admin.site.register(BlockedWord, search_fields=["word"], ordering=["word"])


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["__str__", "uses_left", "link"]

    @admin.display(description=_("link to send"))
    def link(self, invitation: Invitation) -> str:
        return format_html('<a href="{0}">{0}</a>', settings.SITE_URL + invitation.get_absolute_url())
