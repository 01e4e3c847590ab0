from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User

from .lobby import SLUG_LENGTH, new_slug
from .place import AboutAPlace

DISPLAY_CODE_LENGTH = 6


class Display(AboutAPlace):
    """A TV that shows a group, an event, or a private table and its rematches. Its session holds its token.

    ``lobby`` is the first of its run.
    """

    added_by = models.ForeignKey(User, models.CASCADE, related_name="displays")
    # Until a TV has typed it.
    code = models.CharField(max_length=DISPLAY_CODE_LENGTH, unique=True, null=True)  # noqa: DJ001
    token = models.CharField(max_length=SLUG_LENGTH, unique=True, default=new_slug)  # in its QR code
    created_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)  # when the TV last loaded a page

    class Meta(AboutAPlace.Meta):
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def ask_path(self) -> str:
        return reverse("ask_to_join", args=[self.token])


class JoinRequest(models.Model):
    """Someone who scanned a display's QR code."""

    class Answer(models.TextChoices):
        WAITING = "waiting"
        ADMITTED = "admitted"
        REFUSED = "refused"

    display = models.ForeignKey(Display, models.CASCADE, related_name="join_requests", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="join_requests")
    answer = models.CharField(max_length=8, choices=Answer, default=Answer.WAITING)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["display", "user"], name="one_request_a_display")]

    def __str__(self) -> str:
        return str(self.user)

    @property
    def answer_path(self) -> str:
        return reverse("answer_join_request", args=[self.pk])
