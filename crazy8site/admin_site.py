from typing import Any

from django.contrib import admin
from django.contrib.admin.apps import AdminConfig


class AdminSite(admin.AdminSite):
    def get_urls(self) -> list[Any]:
        """Without /admin/r/, which gives any member of staff the address of even a private table."""
        return [url for url in super().get_urls() if getattr(url, "name", None) != "view_on_site"]


class SiteAdminConfig(AdminConfig):
    default_site = "crazy8site.admin_site.AdminSite"
