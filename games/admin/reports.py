from typing import Any

from django.contrib import admin
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from games.models import AuditEntry, Report

from .base import ReadOnlyAdmin
from .case_file import case_page


class OpenOrHandled(admin.SimpleListFilter):
    title = _("status")
    parameter_name = "open"

    def lookups(self, request: HttpRequest, model_admin: Any) -> Any:
        return [("1", _("Waiting")), ("0", _("Handled"))]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(handled_at__isnull=self.value() == "1") if self.value() else queryset


@admin.register(Report)
class ReportAdmin(ReadOnlyAdmin):
    list_display = ["accused_name", "about", "reason", "reporter", "created_at", "handled_at"]
    list_select_related = ["reporter"]
    list_filter = [OpenOrHandled]
    lookups = ("open",)
    search_fields = ["accused_name", "reason"]
    person_field = "accused"

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not (report := self.get_object(request, object_id)):
            raise Http404
        return case_page(request, report.accused, report)


@admin.register(AuditEntry)
class AuditEntryAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "moderator", "action", "subject", "reason", "until"]
    list_filter = ["action"]
    search_fields = ["moderator", "subject", "reason"]
