from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from . import people, reports, tables

__all__ = ["people", "reports", "tables"]

admin.site.site_header = admin.site.site_title = "Crazy 8"
admin.site.index_title = _("Moderation")
