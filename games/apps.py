from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class GamesConfig(AppConfig):
    name = "games"
    verbose_name = _("Games")

    def ready(self) -> None:
        from allauth.account.signals import user_signed_up
        from django.contrib.auth.signals import user_logged_out

        from .moderation.rights import ensure_moderators_group
        from .people import leaving
        from .people.names import show_new_name

        def after_sign_up(user: Any, **kwargs: Any) -> None:
            show_new_name(user)  # they may have been playing as a guest

        def after_log_out(user: Any, **kwargs: Any) -> None:
            if user and user.pk:  # not if they have just deleted their account
                leaving.log_out(user)

        user_signed_up.connect(after_sign_up, weak=False)
        user_logged_out.connect(after_log_out, weak=False)
        post_migrate.connect(ensure_moderators_group, sender=self)
