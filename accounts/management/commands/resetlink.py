from argparse import ArgumentParser
from typing import Any

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.core.management import BaseCommand, CommandError
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.links import absolute_url, why_unreachable
from accounts.models import User


class Command(BaseCommand):
    help = "Print a one-use link with which a player chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(name)
        except User.DoesNotExist:
            raise CommandError(_("Nobody is called %(name)s.") % {"name": name}) from None
        if user.is_guest:
            raise CommandError(_("%(name)s is a guest, and has no password.") % {"name": user})
        key = default_token_generator.make_token(user)
        path = reverse("account_reset_password_from_key", args=[user_pk_to_url_str(user), key])
        self.stdout.write(absolute_url(None, path))
        if obstacle := why_unreachable(None):
            self.stderr.write(obstacle)
