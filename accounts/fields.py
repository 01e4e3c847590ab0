from typing import Any

from django import forms

from .text import tidy


class TidyField(forms.CharField):
    """Text that is tidied before it is checked, since tidying can empty it or make it longer.

    The Hindi letter U+095B, for one, becomes two characters.
    """

    def to_python(self, value: Any) -> str:
        return tidy(super().to_python(value) or "")
