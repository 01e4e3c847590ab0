"""The base of a form that changes something stored."""

import json
from contextlib import suppress
from datetime import datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError


class EditingForm(forms.Form):
    """Saves only what the person changed, even if someone else has saved since their page was made.

    The page sends back ``shown``, the values that it began with. A field that still holds its value from
    there takes the one that is stored now.
    """

    def shown(self) -> str:
        return self.data.get("shown") or json.dumps(self._stored())

    def _stored(self) -> dict[str, str]:
        return {name: _as_text(self[name].initial) for name in self.fields}

    def full_clean(self) -> None:
        with suppress(ValueError, TypeError, KeyError, ValidationError):  # then every field counts as sent
            shown, data = json.loads(self.data["shown"]), dict(self.data.items())
            for name, stored in self._stored().items():
                field = self.fields[name]
                if str(shown[name]) != stored and not field.has_changed(
                    field.to_python(str(shown[name])), self[name].data
                ):
                    data[name] = field.prepare_value(self[name].initial)
            self.data = data
        super().full_clean()


def _as_text(value: Any) -> str:
    if isinstance(value, datetime):
        return value.isoformat(timespec="minutes")
    return "" if value is None else str(value)
