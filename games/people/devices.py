"""A person's devices: adding one with a code that another shows, listing them, and signing one out."""

from datetime import timedelta

from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext_lazy as _

from accounts.models import Device, Notice, User
from accounts.models.device import DEVICE_CODE_LENGTH
from accounts.sessions import person_in
from games import news
from games.errors import Conflict
from games.models.lobby import CODE_ALPHABET

from . import notices

CODE_LASTS = timedelta(minutes=10)


def devices_of(user: User) -> list[Device]:
    """Latest first. A change of password has signed out any others."""
    return [one for one in user.devices.order_by("-used_at") if person_in(one.session_id) == user]


def sign_out(user: User, device_id: int) -> None:
    session = user.devices.filter(pk=device_id).values("session")
    user.push_subscriptions.filter(session_key__in=session).delete()
    Session.objects.filter(pk__in=session).delete()
    news.publish(news.UserChanged(user.pk))


def showing_a_code() -> QuerySet[Device]:
    return Device.objects.filter(code_ends_at__gt=timezone.now())


def make_code(device: Device) -> str:
    """Asking again keeps a code that is unused, and may be half typed, and gives it its time again."""
    if not showing_a_code().filter(pk=device.pk).exists():
        device.code = get_random_string(DEVICE_CODE_LENGTH, CODE_ALPHABET)
    device.code_ends_at = timezone.now() + CODE_LASTS
    device.save(update_fields=["code", "code_ends_at"])
    return str(device.code)


def owner_of(code: str) -> User | None:
    """A code works only while the device that showed it is signed in."""
    device = showing_a_code().filter(code=code).first()
    return person_in(device.session_id) if device else None


def spend_code(code: str, device_name: str) -> User | None:
    """The person whom the new device becomes. Of two that send one code together, one gets it."""
    if not ((owner := owner_of(code)) and showing_a_code().filter(code=code).update(code_ends_at=None)):
        return None
    notices.tell(owner.pk, Notice.Kind.DEVICE_ADDED, subject=device_name)
    news.publish(news.UserChanged(owner.pk))  # even if that notice was already waiting
    return owner


def require_could_be_one_person(guest: User, person: User) -> None:
    """Merging ends the guest, who may only have borrowed this device."""
    if guest.seats.filter(game__in=person.seats.values("game")).exists():
        raise Conflict("two_people", _("You two have played each other, so you cannot be merged."))
    if len(devices_of(guest)) > 1:
        raise Conflict("two_people", _("They are signed in on another device. Sign that one out first."))
