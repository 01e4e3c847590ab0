import secrets

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


def new_token() -> str:
    return secrets.token_urlsafe(16)


class Invitation(models.Model):
    """Lets people sign up on a site where sign-up is by invitation."""

    token = models.CharField(max_length=22, unique=True, default=new_token, editable=False)
    note = models.CharField(_("who it is for"), max_length=100, blank=True)
    uses_left = models.PositiveIntegerField(_("sign-ups left"), default=1)

    class Meta:
        verbose_name = _("invitation")
        verbose_name_plural = _("invitations")

    def __str__(self) -> str:
        return self.note or f"#{self.pk}"

    @property
    def path(self) -> str:
        return reverse("invitation", args=[self.token])
