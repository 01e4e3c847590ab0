from typing import Any

from django import forms
from django.urls import reverse

from .models import User
from .models.looks import Avatar, Colour


class PreferencesForm(forms.ModelForm):  # type: ignore[type-arg]
    """Each field saves itself when it changes, so that a form left open in another tab undoes nothing."""

    avatars, colours = Avatar.choices, Colour.choices

    class Meta:
        model = User
        fields = User.PREFERENCES

    def __init__(self, *args: Any, only: str | None = None, **kwargs: Any) -> None:
        """``only`` names the one field to read and save."""
        super().__init__(*args, **kwargs)
        if only:
            self.fields = {name: field for name, field in self.fields.items() if name == only}
        for field in self.fields.values():
            field.widget.attrs["hx-post"] = reverse("preferences")
