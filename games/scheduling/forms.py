"""A start time, typed on the person's own clock."""

from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.time_zones import zone_named
from games.editing_form import EditingForm
from games.models.scheduled import Scheduled

FURTHEST_START = timedelta(days=366)


class StartField(forms.DateTimeField):
    def to_python(self, value: Any) -> datetime | None:
        try:
            return super().to_python(value)
        except ValidationError as error:
            if error.code != "ambiguous_timezone":
                raise
            raise ValidationError(_("The clocks change at that hour. Choose another time.")) from None


def require_good_start(starts_at: datetime | None, scheduled: Scheduled, weekly: bool) -> None:
    if weekly and not starts_at:
        raise ValidationError(_("A weekly event needs a start time."))
    now = timezone.now()
    if starts_at and starts_at != scheduled.starts_at and not now < starts_at < now + FURTHEST_START:
        raise ValidationError(_("Choose a time in the next twelve months."))


class StartForm(EditingForm):
    scheduled: Scheduled

    starts_at = StartField(
        label=_("Start time"), widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    )
    time_zone = forms.CharField(required=False, max_length=64, widget=forms.HiddenInput)  # the browser's

    def full_clean(self) -> None:
        """The start is read in the browser's time zone. Without scripts, the page is in the site's."""
        name = self.data.get("time_zone", "")
        zone = zone_named(name)
        with timezone.override(zone):
            super().full_clean()
        if name and not zone and self.data.get("starts_at"):
            message = _("Your device’s time zone, “%(zone)s”, is unknown. Change it, or leave this empty.")
            self.add_error("starts_at", message % {"zone": name[:64]})

    def clean_starts_at(self) -> datetime | None:
        starts_at: datetime | None = self.cleaned_data["starts_at"]
        if (stored := self.scheduled.starts_at) and starts_at == stored.replace(second=0, microsecond=0):
            return stored  # the field shows no seconds
        require_good_start(starts_at, self.scheduled, self.scheduled.weekly)
        return starts_at
