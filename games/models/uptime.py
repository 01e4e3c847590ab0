from django.db import models


class Uptime(models.Model):
    """One row, in which the site's processes agree on when it was last away. Both are Unix times."""

    back_at = models.FloatField(default=0)  # no turn's clock starts before this
    alive_at = models.FloatField(default=0)  # each of several processes writes this every second

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"back at {self.back_at}"
