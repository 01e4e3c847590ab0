from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = _("Games")

    def ready(self) -> None:
        from allauth.account.signals import user_signed_up

        from .lobbies.names import show_new_name
        from .moderation.rights import ensure_moderators_group

        def after_sign_up(user: Any, **kwargs: Any) -> None:
            show_new_name(user)  # they may have been playing as a guest

        user_signed_up.connect(after_sign_up, weak=False)
        post_migrate.connect(ensure_moderators_group, sender=self)
