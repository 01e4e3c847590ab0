from django.contrib.auth import login
from django.http import HttpRequest
from django.utils.translation import gettext as _

from .models import User
from .names import guest_handle, random_number


def log_in_as_guest(request: HttpRequest, name: str = "") -> User:
    """Make a user who has no password, and is known by this browser's session alone."""
    name = name or f"{_('Guest')} {random_number(digits=4)}"
    guest = User.objects.create_user(guest_handle(), display_name=name, is_guest=True)
    login(request, guest)
    return guest
