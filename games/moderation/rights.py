from typing import Any

from django.apps import apps as installed_apps
from django.contrib.auth.management import create_permissions
from django.db.migrations.state import StateApps

GROUP_NAME = "Moderators"
RIGHTS = (
    "moderate",
    "view_auditentry",
    "view_chatmessage",
    "view_game",
    "view_lobby",
    "view_move",
    "view_playergroup",
    "view_program",
    "view_report",
    "view_sanction",
    "view_tournament",
    "view_user",
)


def ensure_moderators_group(using: str, apps: StateApps | None = None, **kwargs: Any) -> None:
    """Runs after every migration, so that the group always has exactly these rights."""
    registry = apps or installed_apps
    try:
        group_model, permission_model = (
            registry.get_model("auth.Group"),
            registry.get_model("auth.Permission"),
        )
    except LookupError:  # migrating only part of the site
        return
    for label in ("accounts", "games"):
        create_permissions(installed_apps.get_app_config(label), verbosity=0, using=using, apps=registry)
    rights = permission_model.objects.using(using).filter(
        codename__in=RIGHTS, content_type__app_label__in=("accounts", "games")
    )
    group, _created = group_model.objects.using(using).get_or_create(name=GROUP_NAME)
    group.permissions.set(rights)
