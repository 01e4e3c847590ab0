from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts.models import Sanction, User
from accounts.text import fold
from games import access
from games.models import AuditEntry
from games.moderation import actions

from .base import ReadOnlyAdmin, SiteAdmin, action_with_reason
from .case_file import case_page

FACTS = [
    "display_name",
    "username",
    "is_guest",
    "their_groups",
    "date_joined",
    "last_seen",
    "muted_until",
    "banned_until",
    "case",
]


def groups_of(user: User) -> str:
    """It tells apart two guests who are called the same."""
    return ", ".join(str(member.group) for member in user.group_memberships.all())


class RightsForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean(self) -> None:
        """The owners are locked until the change is saved, so that two cannot step down at once."""
        super().clean()
        if list(User.objects.owners().order_by("pk").select_for_update(no_key=True)) != [self.instance]:
            return
        for right in ("is_active", "is_staff", "is_superuser"):
            if not self.cleaned_data.get(right):
                self.add_error(right, _("The site’s only owner needs this. Make another owner first."))


@admin.register(User)
class UserAdmin(SiteAdmin):
    """No page here holds a password hash. Only the owner sees addresses, and changes rights."""

    form = RightsForm
    list_display = [
        "display_name",
        "username",
        "is_guest",
        "their_groups",
        "is_staff",
        "last_seen",
        "muted_until",
        "banned_until",
        "case",
    ]
    list_filter = ["is_guest", "is_staff"]
    search_fields = ["name_key"]
    readonly_fields = FACTS

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("group_memberships__group")

    @admin.display(description=_("groups of players"))
    def their_groups(self, user: User) -> str:
        return groups_of(user)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return (
            [*FACTS, "email", "is_active", "is_staff", "is_superuser", "groups"]
            if access.is_owner(request.user)
            else FACTS
        )

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return access.is_owner(request.user)

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        return super().formfield_for_manytomany(
            db_field, request, widget=forms.CheckboxSelectMultiple, **kwargs
        )

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        found = Q(name_key__contains=fold(search_term)) | Q(display_key__contains=fold(search_term))
        if access.is_owner(request.user):
            found |= Q(email__iexact=search_term.strip())
        return queryset.filter(found) if search_term.strip() else queryset, False

    def get_urls(self) -> list[URLPattern]:
        case = path("<int:pk>/case/", self.admin_site.admin_view(self.case_view), name="accounts_user_case")
        return [case, *super().get_urls()]

    def case_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        return case_page(request, get_object_or_404(User, pk=pk), None)

    @admin.display(description=_("moderation"))
    def case(self, user: User) -> str:
        return format_html(
            '<a href="{}">{}</a>', reverse("admin:accounts_user_case", args=[user.pk]), _("Case file")
        )


@admin.register(Sanction)
class SanctionAdmin(ReadOnlyAdmin):
    list_display = ["user", "kind", "reason", "created_at", "until", "lifted_at"]
    list_select_related = ["user"]
    list_filter = ["kind"]
    search_fields = ["user__username"]
    person_field = "user"
    actions = [action_with_reason(actions.lift, AuditEntry.Action.LIFT.label)]
