from django.contrib.auth import login
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _

from .models import User
from .names import numbered


def log_in_as_guest(request: HttpRequest, name: str = "") -> User:
    """Make a user who has no password, and is known by this browser's session alone."""
    name = name or numbered(_("Guest"), digits=4)
    try:
        with transaction.atomic():
            guest = User.objects.create_user(name, is_guest=True)
    except IntegrityError:  # someone took the name since it was checked
        guest = User.objects.create_user(numbered(name, digits=3), is_guest=True)
    login(request, guest)
    return guest
