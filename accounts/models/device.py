from django.contrib.sessions.models import Session
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext

from .user import User

DEVICE_CODE_LENGTH = 9  # longer than any other code, since it logs someone in


class Device(models.Model):
    """A browser in which someone is logged in. Deleting its session signs it out."""

    session = models.OneToOneField(Session, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, related_name="devices")
    name = models.CharField(max_length=40, blank=True)  # such as "iPhone · Safari"
    used_at = models.DateTimeField(default=timezone.now)  # to within a day
    # The latest code that it has shown for adding another device.
    code = models.CharField(max_length=DEVICE_CODE_LENGTH, unique=True, null=True)  # noqa: DJ001
    code_ends_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name or gettext("Unknown device")


class PushSubscription(models.Model):
    """Where a browser takes notifications. It counts only while that session is still its user's."""

    user = models.ForeignKey(User, models.CASCADE, related_name="push_subscriptions")
    session_key = models.CharField(max_length=40, unique=True)
    endpoint = models.TextField()  # whoever knows it can ring the device, so it is never shown or logged
    p256dh = models.CharField(max_length=88)
    auth = models.CharField(max_length=24)
    site_host = models.CharField(max_length=255)  # as that browser knows the site
    language = models.CharField(max_length=8)
    time_zone = models.CharField(max_length=64, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.user)
