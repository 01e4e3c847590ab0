"""What every list in the admin shares."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.text import fold
from games import access
from games.errors import RequestError

PAGES_AHEAD = 10


def _is_small_number(text: str) -> bool:
    """Anything longer overflows a database's integers."""
    return text.isdecimal() and len(text) < 16


def named(user_field: str, name: str) -> Q:
    """Matches a user's handle or display name, in any case and with or without accents."""
    return Q(**{f"{user_field}__name_key": fold(name)}) | Q(**{f"{user_field}__display_key": fold(name)})


class NearSightedPaginator(Paginator):  # type: ignore[type-arg]
    """Counts only a few pages past the one asked for: counting millions of moves takes seconds."""

    page_asked = 1

    @cached_property
    def count(self) -> int:
        return int(self.object_list.values("pk")[: (self.page_asked + PAGES_AHEAD) * self.per_page].count())  # type: ignore[attr-defined]


class SiteAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    ordering = ["-pk"]
    list_per_page = 50
    list_max_show_all = 200
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    sortable_by = ()
    view_on_site = False
    lookups: tuple[str, ...] = ()  # numbers allowed in the address, besides the filters' own
    person_field = ""  # a search also finds this user by name

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django allows any of a model's own fields, so ?seed__startswith= would spell out a secret."""
        filters = [name for name in self.list_filter if isinstance(name, str)]
        if lookup in self.lookups:
            return _is_small_number(value)
        return lookup in [f"{name}__exact" for name in filters]

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Any:
        return super().get_object(request, object_id, from_field) if _is_small_number(object_id) else None

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        found, has_duplicates = super().get_search_results(request, queryset, search_term)
        if self.person_field and fold(search_term):
            found |= queryset.filter(named(self.person_field, search_term))
        return found, has_duplicates

    def get_paginator(
        self, request: HttpRequest, queryset: Any, per_page: int, *args: Any, **kwargs: Any
    ) -> Any:
        paginator, page = NearSightedPaginator(queryset, per_page), request.GET.get("p", "")
        paginator.page_asked = int(page) if _is_small_number(page) else 1
        return paginator

    def response_action(self, request: HttpRequest, queryset: Any) -> Any:
        if not all(map(_is_small_number, request.POST.getlist(ACTION_CHECKBOX_NAME))):
            raise BadRequest
        return super().response_action(request, queryset)

    def has_moderate_permission(self, request: HttpRequest) -> bool:
        return access.is_moderator(request.user)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReadOnlyAdmin(SiteAdmin):
    """Changes go through the moderator's actions, and never through a form on the row."""

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class ReasonForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=500, widget=forms.Textarea({"rows": 3}))


def action_with_reason(act: Callable[[User, Any, str], None], description: Any) -> Any:
    """A list action that asks for a reason, then acts on each chosen row."""

    @admin.action(description=description, permissions=["moderate"])
    def action(model_admin: SiteAdmin, request: HttpRequest, chosen: QuerySet[Any]) -> HttpResponse | None:
        assert request.user.is_authenticated
        form = ReasonForm(request.POST if "confirmed" in request.POST else None)
        rows = chosen[: model_admin.list_per_page]
        if not form.is_valid():
            context = {
                "title": description,
                "form": form,
                "rows": {row.pk: str(row) for row in rows},
                "action": act.__name__,
            }
            context |= {"checkbox": ACTION_CHECKBOX_NAME, **model_admin.admin_site.each_context(request)}
            return TemplateResponse(request, "admin/ask_reason.html", context)
        for row in rows:
            try:
                act(request.user, row, form.cleaned_data["reason"])
                messages.success(request, f"{description}: {row}")
            except RequestError as error:
                messages.error(request, f"{row}: {error.message}")
        return None

    action.__name__ = act.__name__
    return action
