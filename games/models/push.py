from django.db import models

from accounts.models import Notice, PushSubscription

from .group import PlayerGroup


class Push(models.Model):
    """One notice on its way to one device. Once sent it stays for an hour, to count how often that rang."""

    # Neither has a constraint. One that is deleted meanwhile stops the push, and fails nobody's move.
    subscription = models.ForeignKey(
        PushSubscription, models.CASCADE, db_constraint=False, related_name="pushes"
    )
    notice = models.ForeignKey(
        Notice, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+"
    )
    kind = models.CharField(max_length=14)  # that notice's
    group = models.ForeignKey(PlayerGroup, models.CASCADE, null=True, related_name="+")  # that it comes from
    due_at = models.DateTimeField(null=True, db_index=True)  # of the next try; None once it has been sent
    expires_at = models.DateTimeField()
    tried_at = models.DateTimeField(null=True)  # the latest try
    tries = models.PositiveSmallIntegerField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.kind
