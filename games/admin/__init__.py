from django.contrib import admin
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from games.groups.web import admin as groups
from games.tournaments.web import admin as tournaments

from . import claims, games, people, programs, reports

__all__ = ["claims", "games", "groups", "people", "programs", "reports", "tournaments"]

admin.site.site_header = admin.site.site_title = "Crazy 8"
admin.site.index_title = _("Moderation")
# This form counts no attempts, so a moderator could use it to guess the owner's password.
admin.site.login = require_safe(admin.site.login)  # type: ignore[method-assign]
