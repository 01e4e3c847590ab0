from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils.translation import gettext as _


class Command(BaseCommand):
    help = "Django's own server has no sockets and moves no bots, so use serve."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        raise CommandError(_("Use “serve” to run the site, with CRAZY8_DEBUG=on while you work on it."))
